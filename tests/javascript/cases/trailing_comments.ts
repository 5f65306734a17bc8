// Without a semicolon, the grammar takes a comment after a closing brace for part of the block.
function empty() {} // declared
class Box {
  get size() {
    return 1
  } // getter
  open() {} /* method */
  shut = () => {} // field
}
const curried = (a: number) => (b: number) => { return a + b } // inner
const typed: () => () => number = () => () => { return 2 } // expected
function maker(): () => number {
  return function () { return 3 } // returned
}
const kept: () => unknown = function () {
  return function () { return 4 } // kept
}
async function waits() {
  await function () {} // awaited
  return 5
}
function* gives() {
  yield () => { return 6 } // yielded
  yield* [7]
}
const box = new Box()
console.log(empty(), box.size, box.open(), box.shut(), curried(1)(2), typed()(), maker()(), typeof kept())
console.log(await waits(), [...gives()].length)
// expect {"fn": "empty", "count": 1}
// expect {"fn": "size", "result": "1"}
// expect {"fn": "open", "count": 1}
// expect {"fn": "shut", "count": 1}
// expect {"fn": "curried", "args": "1"}
// expect {"fn": "typed", "count": 1}
// expect {"fn": "maker", "count": 1}
// expect {"fn": "kept", "count": 1}
// expect {"fn": "waits", "result": "5"}
// expect {"fn": "gives", "count": 1}
