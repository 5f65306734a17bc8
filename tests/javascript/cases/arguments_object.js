// What a function reads from `arguments` is recorded, and `arguments` still follows the parameters.
function sum(first) {
  return [...arguments].reduce((a, b) => a + b, 0) - first;
}
function outer(n) {
  return (function () { return arguments.length; })(n, n);
}
function hidden(inner) {
  function inner() {}
  return typeof arguments[0];
}
console.log(sum(1, 20, 300), sum(), outer(5, 6), hidden(1));

// expect {"fn": "sum", "args": "1, 20, 300", "result": "320"}
// expect {"fn": "sum", "args": "undefined", "result": "NaN"}
// expect {"fn": "outer", "args": "5, 6", "count": 0}
// expect {"fn": "hidden", "result": "function"}
