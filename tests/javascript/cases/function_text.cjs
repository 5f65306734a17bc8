// Guards functions whose text runs somewhere else, where no name of their file can be seen.
const { runInNewContext } = require("node:vm");
const { Worker } = require("node:worker_threads");

function triple(n) {
  const once = (m) => m;
  return once(n) * 3;
}
async function slowly(n) {
  try {
    for await (const m of [n]) return await m + 1;
  } finally {
    n = 0;
  }
}
console.log(triple(1), runInNewContext(`(${triple})(5)`), new Function(`return ${triple}`)()(6));
new Worker(`(${slowly})(41).then(console.log)`, { eval: true });
// expect {"fn": "triple", "args": "1", "count": 1}
