local s = ("%5.2f %q %x"):format(math.pi, "a\0\u{e9}", 255):rep(3, ",")
local words = {}
for w in s:gmatch("[%w_]+") do table.insert(words, 1, w:upper()) end
table.sort(words, function(a, b) return #a < #b end)
return table.concat(words, " "):gsub("(%d)(.-)", "%2%1"), utf8.len(s), string.unpack("<i2z", string.pack("<i2z", 7, "ab"))
