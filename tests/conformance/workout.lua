-- Prints results from the compiler, the virtual machine, the collector and the libraries of Lua.
local function show(name, ...) print(name, ...) end

local edges = {0, 1, -1, 2, 63, 64, -64, math.maxinteger, math.mininteger, 0.5, -0.0, 2^53, 1e308, math.huge}
for _, operator in ipairs {"+", "-", "*", "/", "//", "%", "^", "&", "|", "~", "<<", ">>", "<", "<=", "==", ".."} do
  local apply, hash = load("local a, b = ...; return a " .. operator .. " b"), 0
  for _, a in ipairs(edges) do
    for _, b in ipairs(edges) do
      for _, byte in ipairs {tostring(select(2, pcall(apply, a, b))):gsub("%-nan", "nan"):byte(1, -1)} do
        hash = (hash * 31 + byte) % 1000000007
      end
    end
  end
  show(operator, hash)
end

math.randomseed(42)
local numbers = {}
for i = 1, 20000 do numbers[i] = math.random(1 << 30) end
table.sort(numbers, function(a, b) return a > b end)
show("sort", numbers[1], numbers[10000], table.concat(table.move(numbers, 1, 3, 2, {0}), ","))

local text = ("the quick (brown [fox]) jumps 12.5e3 times; "):rep(50)
for _, pattern in ipairs {"%a+", "%b()", "%f[%w]%w", "(%d+)%.(%d)", "[^%s;]-;", "()x()"} do
  show(pattern, select(2, text:gsub(pattern, "")), text:find(pattern, 7))
end
show("format", ("%5.2f %q %x %a %-6s|"):format(math.pi, "a\n\0", -1, 0.1, "ab"))
show("pack", string.unpack("<i3 >I7 z s2 d", string.pack("<i3 >I7 z s2 d", -5, 1 << 50, "zero", "counted", 1.5)))
show("utf8", utf8.len("añ€😀"), utf8.codepoint("€"), utf8.offset("añ€😀", 4), utf8.len("\xff"))

local producer = coroutine.wrap(function()
  local guard <close> = setmetatable({}, {__close = function() show("closed") end})
  for i = 10, 1, -4 do pcall(coroutine.yield, i) end
end)
show("coroutine", producer(), producer(), producer(), producer())

for _, mode in ipairs {"incremental", "generational"} do
  collectgarbage(mode)
  local weak, finalised = setmetatable({}, {__mode = "k"}), 0
  for i = 1, 50000 do weak[setmetatable({i}, {__gc = function() finalised = finalised + 1 end})] = i end
  collectgarbage()
  collectgarbage()
  show(mode, next(weak), finalised)
end

local function forever(n) return forever(n + 1) + 1 end
show("overflow", (select(2, pcall(forever, 1)):match("stack overflow")))
for _, chunk in ipairs {"x = = 1", "goto nowhere", "return 0x", "local a <const> = 1; a = 2", "return ('x'):bad()"} do
  local compiled, problem = load(chunk, "=chunk")
  show("error", problem or select(2, pcall(compiled)))
end
show("dump", load(string.dump(function(a, ...) return select("#", ...) + a end, true))(1, nil, nil))
