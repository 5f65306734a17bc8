// What TypeScript infers of callbacks and locals survives the probes.
function stop(why: string): never { throw new Error(why); }
function isText(value: unknown): value is string { return typeof value === "string"; }
function store<T>(make: (set: (next: Partial<T>) => void) => T): T { return make(() => {}); }
class Purse {
  #coins = 2;
  spend() { return this.#coins--; }
}
function gather(mixed: (string | number | undefined)[]) {
  const found = [];
  let last: number, later;
  for (const one of mixed) {
    if (one === undefined) stop("hole");
    if (typeof one === "number") last = one;
    else found.push(one);
  }
  later = [];
  later.push(found.length);
  if (true) last = 0;
  return found.concat(later.map((n) => n.toFixed(last)));
}
const drain = <T>(make: () => T): T => make();
console.log([...drain(function* () { yield 1; })]);
const mixed = ["a", 1, undefined];
const texts: string[] = mixed.filter((one) => typeof one === "string");
const also: string[] = mixed.filter((one) => isText(one));
const sizes: Map<string, number> = new Map(texts.map((text) => [text, text.length]));
const kinds: ("long" | "short")[] = texts.map((text) => text.length > 1 ? "long" : "short");
const counter = store<{ n: number; put(n: number): void }>((set) => ({ n: 0, put: (n) => set({ n }) }));
console.log(gather(["a", 1]), also, sizes, kinds, counter.n, new Purse().spend());
// expect-run {"fn": "gather", "result": "[\"a\", \"1\"]", "has": {"steps": "\"found\":\"[\\\"a\\\"]\""}}
// expect-run {"fn": "spend", "has": {"s": "Purse {#coins: 2}"}}
// expect-run {"fn": "store callback", "result": "<not captured>"}
// expect-run {"fn": "filter callback", "count": 6}
