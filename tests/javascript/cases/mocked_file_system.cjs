// As mock-fs does, this diverts the native calls beneath `fs`. No record may end up in the mock.
const binding = process.binding("fs"), seen = [];
for (const name of ["open", "writeBuffer", "fstat"]) {
  const real = binding[name];
  binding[name] = (...given) => binding._mockedBinding ? seen.push(name) : real.apply(binding, given);
}
function twice(n) { return n * 2; }
const mock = binding._mockedBinding = {};
twice(1);
const kept = binding._mockedBinding === mock;
delete binding._mockedBinding;
twice(2);
console.log(seen, kept);
// expect {"fn": "twice", "count": 2}
