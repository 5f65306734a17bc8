// A parameter stays narrowed in a closure that is made after its last assignment.
function measure(name?: string, unit: string | number = 1) {
  name ??= "anon";
  if (typeof unit === "number") unit = `${unit}px`;
  return () => name.length + unit.length;
}
function shared(n: number, read = () => n) {
  n = 5;
  return [read(), (() => n)()];
}
function again(n: number) {
  var n = n + 1;
  n *= 2;
  return () => n;
}
function cleared(n: number | undefined = 1) {
  n = undefined;
  return () => n;
}
console.log(measure()(), shared(1), again(1)(), cleared()());
// expect {"fn": "measure", "args": "undefined, 1"}
// expect {"fn": "shared", "result": "[5, 5]"}
