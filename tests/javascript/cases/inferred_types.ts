// Guards what TypeScript infers from a body: type guards, unions of literals, and generic awaits.
const isText = (value: unknown) => typeof value === "string";
const alsoText = (value: unknown) => isText(value);
function outcome(good: boolean) {
  if (good) return { value: 1 };
  return { error: "bad" };
}
function load<T = { size: number }>(): Promise<T> {
  return Promise.resolve({ size: 3 } as T);
}
async function sizes() {
  const given = await load<{ size: 3 }>();
  const expected: { size: number } = await load();
  return [given.size, expected.size, (await load()).size, await load<{ size: 3 }>().then((v) => v.size) as number];
}
function* counter() {
  yield 1;
  const sent: number = yield;
  return sent;
}
const handlers: Record<string, (n: number) => (m: number) => "a" | "b"> = {
  pick: (n) => (m) => n > m ? "a" : "b",
};
class Holder<T extends [] | [string]> {
  constructor(private held: { items: T }) {}
  get items() { return this.held.items; }
  same(): T { return this.items; }
}
const lift = <A, B>(step: (from: A, to: B[]) => void) => (from: A) => { const to: B[] = []; step(from, to); return to; };
function listed<T>(none: boolean): (from: T) => T[] {
  return none ? (): never[] => [] : lift((from, to) => to.push(from));
}
console.log(new Holder({ items: [] }).same(), listed(false)(1));
const keyOf = <Key extends string | number>(row: { key: Key }) => row.key;
const fresh = () => load();
console.log(keyOf({ key: "k" }).length, (await fresh()).size.toFixed());
function next(n: number) {
  if (n > 2) { const next = n * 2; return next; }
  return next(n + 1);
}
console.log(next(0).toFixed());
const mixed = ["a", 1];
console.log(mixed.filter(isText)[0].length, mixed.filter(alsoText)[0].length, outcome(true).error);
console.log(await sizes(), counter().next(5), handlers.pick(1)(2));
// expect {"fn": "isText", "count": 4}
// expect {"fn": "sizes", "result": "[3, 3, 3, 3]"}
// expect {"fn": "load", "count": 5}
// expect {"fn": "load", "parent": "sizes"}
// expect-run {"fn": "load", "parent": "sizes", "count": 4}
