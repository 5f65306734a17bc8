// Guards a stack overflow: the program sees it, and later calls have true parents.
// flags: --stack-size=200
function sink(n) { return sink(n + 1) + 1; }
function after() { return "fine"; }
function attempt() {
  try {
    sink(0);
  } catch (error) {
    return error.name;
  }
}
console.log(attempt(), after());
// expect {"fn": "sink", "raised": "RangeError", "parent": "attempt"}
// expect {"fn": "sink", "in_flight": true, "count": 0}
// expect {"fn": "sink", "result": "", "count": 0}
// expect {"fn": "after", "parent": ""}
