local function count(...) return select("#", ...) end
local t = setmetatable({1, 2.5, "x", [10] = true}, {__index = function(_, k) return k end})
for i = 1, 4, 2 do t[#t + 1] = i // 2 ~ 7 << 1 end
local co = coroutine.wrap(function(a) while a < 3 do a = coroutine.yield(a % 2) + 1 end end)
repeat local ok, e = pcall(co, count(t.y, nil)) until not ok or e ~= 0 goto done
::done::
