function f(n) { return n < 2 ? 1 : n * f(n - 1); }
var s = 0, o = { a: [1, 2.5, "x"], get b() { return this.a.length; } };
for (var k in o) switch (typeof o[k]) { case "number": s += f(4) >>> 1; break; default: s -= 1e3 % 7; }
try { throw new RangeError("r" + s); } catch (e) { s = e instanceof Error && !(s & 3); } finally { delete o.a; }
