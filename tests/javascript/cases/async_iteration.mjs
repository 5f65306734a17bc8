// Guards parents round the suspensions that have no `await` of their own: `for await`, `yield*` and
// an async generator's `return`.
function mark(label) { console.log(label); }

async function* source(count) {
  for (let n = 0; n < count; n++) {
    mark("source");
    yield n;
  }
  return Promise.resolve("drained");
}
async function drain() {
  outer: for (const round of [1, 2]) {
    inner: for await (const n of source(3)) {
      mark("drain");
      if (n === 0) continue inner;
      if (round === 1) continue outer
    }
    mark("drain");
  }
  for await (const n of source(1)) mark("drain") // no braces
  mark("drain");
}
function* leaf() { mark("leaf"); yield
  [1].forEach(() => mark("leaf"))
}
function* branch() {
  yield* leaf();
  mark("branch");
}
let ticks = 0;
(function tick() { if (ticks++ < 40) Promise.resolve("idle").then(mark).then(tick); })();
for (const _ of branch()) mark("idle");
await drain();
// expect {"fn": "mark", "args": "source", "parent": "source", "count": 6}
// expect {"fn": "mark", "args": "drain", "parent": "drain", "count": 8}
// expect {"fn": "mark", "args": "idle", "parent": "", "count": 41}
// expect {"fn": "mark", "args": "leaf", "parent": "leaf", "count": 2}
// expect {"fn": "mark", "args": "branch", "parent": "branch"}
// expect {"fn": "source", "parent": "drain", "count": 3}
// expect {"fn": "leaf", "parent": "branch"}
