// Guards results that a `finally` takes back, and those that it leaves alone.
function bare() {
  try { return 111 } finally { return }
}
function caught() {
  try {
    try { return 222 } finally { throw new Error("instead") }
  } catch {}
}
function kept() {
  try { return 333 } finally {
    for (;;) break
    try { throw new Error("aside") } catch {}
  }
}
function redeclared() {
  for (var step of [1]);
  function step() {}
  { function other() { return 1 } }
  function other() { return 2 }
  return other.name + other() + step
}
console.log(bare(), caught(), kept(), redeclared())
// expect {"fn": "bare", "result": "undefined"}
// expect {"fn": "caught", "result": "undefined"}
// expect {"fn": "kept", "result": "333"}
// expect {"fn": "redeclared", "result": "other11"}
