// Guards the runtime against spies on built-in methods, and the program's last regular expression.
const used = [];
const spied = [
  [Array.prototype, "push"], [Array.prototype, "join"], [Array.prototype, Symbol.iterator],
  [String.prototype, "charCodeAt"], [String.prototype, "slice"], [Map.prototype, "get"],
  [Map.prototype, "entries"], [WeakMap.prototype, "get"], [Object, "keys"], [Math, "floor"],
  [Function.prototype, "call"], [Promise.prototype, "then"],
];
function keep(value) { return value; }
const sample = { list: [1, "two"], table: new Map([["k", new Date(0)]]), pattern: /x/gi };

/(\d+)/.test("room 217");
const originals = spied.map(([owner, key]) => owner[key]);
spied.forEach((pair) => { pair[0][pair[1]] = () => { used[used.length] = pair[1]; }; });
keep(sample);
spied.forEach((pair, n) => { pair[0][pair[1]] = originals[n]; });
console.log(RegExp.$1, used);
// expect {"fn": "keep", "result": ["[1, \"two\"]", "Date(1970-01-01T00:00:00.000Z)", "/x/gi"]}
