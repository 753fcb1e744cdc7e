var t = JSON.stringify(JSON.parse('{"a":[3,1,2],"b":"\\u00e9"}').a.sort().map(function (x) { return x / 3; }));
t.replace(/(\d)\.(\d{2,})|[^a-z]/gi, "$2").split("3").join("-").toUpperCase().substring(1, 9);
new Date(2020, 1, 29).toISOString() + (255.5).toString(16) + parseInt("0x1f") + encodeURIComponent("é ");
new DataView(new Uint8Array([1, 2, 3, 4]).buffer).getInt16(1);
