import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { DENO, traceOf, withWrapped } from "./project.ts";

testWith(["node"], "javascript: names are qualified by what holds the function", async () => {
  const calls = await traceOf(`
    const shop = { cart: { total() {}, "gift-wrap": () => {} } };
    function Old() { this.bound = () => {}; }
    Old.prototype.method = function () {};
    exports.loose = () => {};
    const Kind = class { static make = () => {}; };
    shop.cart.total(), shop.cart["gift-wrap"](), new Old().bound(), Old.prototype.method();
    exports.loose(), Kind.make(), [1].map(() => {}), [1].map(function named() {});`);
  assert.deepEqual(calls.map((call) => call.fn), [
    "shop.cart.total",
    "shop.cart.gift-wrap",
    "Old",
    "Old.bound",
    "Old.method",
    "loose",
    "Kind.make",
    "named",
  ]);
});

Deno.test("javascript: no dialect is refused", () =>
  withWrapped({
    "flow.js":
      "// @flow\nexport function size(items: Array<string>): number { return items.length; }",
    "jsx.js": "export const View = ({ title }) => <h1>{title}</h1>;",
    "view.tsx": "export const View = <T,>(p: { v: T }): unknown => <b>{String(p.v)}</b>;",
    "decorated.js": "export @sealed class A { @logged run() {} }",
    "injected.ts": "@Injectable() export class A { constructor(@Inject(B) private b: B) {} }",
    "early.cjs": "if (require.main !== module) return;\nfunction main() {}",
    "merged.ts": 'import { Shape } from "./types";\nexport function Shape() {}',
    "ampersand.jsx": 'const Link = () => <a href="?a=1&b=2">R&D</a>;\nconst next = () => "/";',
    "imported.ts":
      'const load = () => actual<typeof import("a")>(), f = (b: import("a").B[]) => b;',
    "signatures.ts": `interface Make<in out T> {
      (a: T): T
      // generic
      <U>(a: U): U
    }
    function make() {}`,
    "quoted.ts": "type Hint = `use \\`${string}\\``;\nconst slash = () => `\\\\`;",
    "variance.ts": "export class Box<\n  out A,\n  out B\n> { open() {} }",
    "types.d.ts": "export const n: number;\nexport default function f(): void;",
  }, (_, { refused, skipped, functions_wrapped }) => {
    assert.deepEqual([refused, skipped, functions_wrapped], [[], [], 14]);
  }));

Deno.test("javascript: what cannot be wrapped safely is named with its reason", () =>
  withWrapped({
    "lock.ts": "export async function locked() { await using held = lock(); }",
    "eval.js": "function runs(code) { function inner() {} eval(code); }",
    "typed.js": "function exact(shape: {| size: number |}) {}",
  }, (_, { skipped, functions_wrapped }) => {
    const reasons = Object.fromEntries(
      skipped.map(({ name, reason }: Record<string, string>) => [name, reason]),
    );
    assert.match(reasons.locked, /await using/);
    assert.match(reasons.exact, /grammar/);
    assert.match(reasons.runs, /eval/);
    assert.equal(functions_wrapped, 1);
  }));

Deno.test("javascript: JSX with a bare ampersand unwraps", () => {
  const plain = 'export const A = (n) => <a b="&" c="d" />;\nconst B = () => <b c="e">{1}</b>;\n';
  return withWrapped({ "view.jsx": plain }, async (folder, { functions_wrapped }) => {
    assert.equal(functions_wrapped, 2);
    await ok("unwrap", { path: folder });
    assert.equal(Deno.readTextFileSync(join(folder, "view.jsx")), plain);
  });
});

const PLAIN = `export const record = (id: number) => ({ id });
export async function total(ids: number[]): Promise<number> {
  await first(ids);
  return (await first(ids)).id;
}
function first(ids: number[]) {
  return Promise.resolve(record(ids[0]));
}
`;

Deno.test("javascript: code that deno fmt has been over unwraps", () =>
  withFolder({ "main.ts": PLAIN }, async (folder) => {
    const path = join(folder, "main.ts");
    await ok("wrap_file", { path });
    await succeed(`${DENO} fmt -q main.ts`, folder);
    await ok("unwrap", { path });
    assert.equal(Deno.readTextFileSync(path).replace(/\s/g, ""), PLAIN.replace(/\s/g, ""));
  }));

Deno.test("javascript: code that Prettier has been over unwraps", () =>
  withFolder({}, async (folder) => {
    const fixture = Deno.readFileSync(join(import.meta.dirname!, "fixtures/after_prettier.txt"));
    writeFiles(folder, { "main.ts": fixture });
    await ok("unwrap", { path: folder });
    const unwrapped = Deno.readTextFileSync(join(folder, "main.ts"));
    const code = (text: string) => text.replace(/[\s()]/g, "");
    assert.equal(code(unwrapped), code(PLAIN));
    assert.match(unwrapped, /\(\s*await\s+first\(ids\)\s*\)\s*\.id/);
  }));
