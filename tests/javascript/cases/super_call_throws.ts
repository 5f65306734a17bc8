// Guards a root-level super() that throws, which no `try` may surround.
class Base {
  constructor(size: number) {
    if (size < 0) throw new RangeError("negative");
  }
}
class Box extends Base {
  label = "box";
  constructor(size: number) {
    super(size)
  }
}
function after() { return 1; }
try { new Box(-1); } catch (error) { console.log((error as Error).message); }
console.log(after(), new Box(2).label);
// expect {"fn": "constructor", "raised": "negative", "count": 2}
// expect {"fn": "after", "parent": ""}
