// What compilers, bundlers and test runners demand of wrapped code.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { callsIn, DENO, withWrapped } from "./project.ts";

const ADD = "export function add(a: number, b: number): number { return a + b; }\n";

function read(folder: string, path: string): string {
  return Deno.readTextFileSync(join(folder, path));
}

Deno.test("javascript: a jest.mock factory uses no outside name that Jest forbids", () =>
  withWrapped({
    "chained.js": 'jest.unmock("a").mock("./db", () => ({ query: () => [] }));\n',
    "generic.ts": 'import { jest as j } from "x";\nj.mock<Db>("./db", () => ({ query() {} }));\n',
  }, (folder, { functions_wrapped }) => {
    assert.equal(functions_wrapped, 2);
    for (const file of ["chained.js", "generic.ts"]) {
      const factory = /"\.\/db".*/.exec(read(folder, file))![0];
      assert.match(factory, /\bmock__ouro/);
      assert.doesNotMatch(factory, /\b__ouro/);
    }
  }));

testWith(
  ["node"],
  "javascript: code that Vitest hoists above the imports is recorded",
  () =>
    withWrapped({
      "main.mjs": `const vi = { hoisted: (run) => run() };
      vi.hoisted(() => { const early = () => 1; early(); });\n`,
    }, async (folder) => {
      const withoutImport = read(folder, "main.mjs").replace(/import "[^"]*";/, "");
      Deno.writeTextFileSync(join(folder, "main.mjs"), withoutImport);
      await succeed("node main.mjs", folder);
      assert.deepEqual(callsIn(folder).map(({ fn }) => fn), ["vi.hoisted", "early"]);
    }),
);

Deno.test("javascript: a package without side effects uses its import of the helper", () =>
  withWrapped({
    "package.json": '{ "type": "module", "sideEffects": false }',
    "main.ts": `${ADD}add(1, 2);\n`,
  }, async (folder) => {
    assert.match(read(folder, "main.ts"), /import \* as (\w+) from "\.\/ouroboros_[^]*=>\1\b/);
    await succeed(`${DENO} run -A main.ts`, folder);
    assert.equal(callsIn(folder)[0].r, "3");
  }));

Deno.test("javascript: TypeScript's spelling of CommonJS gains no ECMAScript import", () =>
  withWrapped({
    "main.cts": `import path = require("node:path");
      function last(of: string) { return path.basename(of); }
      export = last("a/b");\n`,
  }, async (folder) => {
    assert.doesNotMatch(read(folder, "main.cts"), /import\s*["*]/);
    await succeed(`${DENO} run -A main.cts`, folder);
    assert.equal(callsIn(folder)[0].r, '"b"');
  }));

Deno.test("javascript: tests and settings share the helper inside the compiler's root", () =>
  withWrapped({
    "tsconfig.json": '{ "compilerOptions": { "rootDir": "src" }, "exclude": ["test", "*.ts"] }',
    "src/add.ts": ADD,
    "tool.config.ts": ADD,
    "test/unit/add.ts": `${ADD}add(1, 2);\n`,
  }, async (folder) => {
    assert.ok(!existsSync(join(folder, "ouroboros_runtime.ts")));
    await ok("unwrap", { path: join(folder, "src/add.ts") });
    await succeed(`${DENO} run -A tool.config.ts && ${DENO} run -A test/unit/add.ts`, folder);
    assert.equal(callsIn(folder).length, 1);
    assert.equal((await ok("unwrap", { path: folder })).helpers_removed.length, 2);
  }));

Deno.test("javascript: a tsconfig.json among tests does not put a helper where they are run", () =>
  withWrapped({
    "package.json": "{}",
    "src/add.ts": ADD,
    "__tests__/base/tsconfig.json": '{ "compilerOptions": { "outDir": "out" } }',
    "__tests__/base/add.ts": ADD,
    "test/tsconfig.json": "{}",
    "test/add.ts": ADD,
    "spec/tsconfig.json": '{ "compilerOptions": { "rootDir": "." } }',
    "spec/add.ts": ADD,
  }, (folder) => {
    const helped = [".", "src", "__tests__", "__tests__/base", "test", "spec"]
      .filter((place) => existsSync(join(folder, place, "ouroboros_runtime.js")));
    assert.deepEqual(helped, ["src", "spec"]);
  }));

Deno.test("javascript: only for ES5 is an inner declaration excused, from the line above", () => {
  const source = `export function outer() {
    const one = 1 // why

    function first() { return one; }
    /** Described. */
    function second() {}
  }\n`;
  return withWrapped({
    "old/tsconfig.build.json": '{ "compilerOptions": { "target": "ES5" } }',
    "old/main.ts": source,
    "new/tsconfig.json": '{ "compilerOptions": { "target": "ES2022" } }',
    "new/main.ts": source,
  }, (folder) => {
    const lines = (path: string) =>
      read(folder, path).split("\n").flatMap((line, row) => line.includes("@ts-ignore") ? row : []);
    assert.deepEqual([lines("old/main.ts"), lines("new/main.ts")], [[1, 4], []]);
  });
});

Deno.test("javascript: isolatedDeclarations keeps an exported inferred type plain", () =>
  withWrapped({
    "tsconfig.json": '{ "compilerOptions": { "isolatedDeclarations": true } }',
    "main.ts": `${ADD}export const one = () => 1;\nconst local = () => 2;\n`,
  }, (_, { skipped, functions_wrapped }) => {
    assert.deepEqual([skipped.length, skipped[0].name, functions_wrapped], [1, "one", 2]);
    assert.match(skipped[0].reason, /isolatedDeclarations/);
  }));

Deno.test("javascript: a result whose type TypeScript 7 would change is not assigned", () =>
  withWrapped({
    "main.ts": `export const key = <K extends string | number>(row: { key: K }) => row.key;
      export const keys = <K extends string | number>(one: K) => one ? [one] : [];
      export const made = () => make();
      export const guard = (value: unknown) => isText(value);
      export const shaped = (good: boolean) => good ? { value: 1 } : make();\n`,
  }, (folder) => {
    const kept = read(folder, "main.ts").split("\n", 5).map((line) => line.includes(".keep("));
    assert.deepEqual(kept, [true, true, true, false, false]);
  }));

Deno.test("javascript: a test's fixtures keep their text", () =>
  withWrapped({
    "package.json": "{}",
    ".git/HEAD": "",
    "test/rules/fixtures/input.ts": ADD,
    "src/__fixtures__/output.ts": ADD,
    "src/fixtures/league.ts": ADD,
  }, (folder, { skipped, functions_wrapped }) => {
    assert.deepEqual([skipped.length, functions_wrapped], [2, 1]);
    assert.equal(read(folder, "test/rules/fixtures/input.ts"), ADD);
  }));

Deno.test("javascript: what TypeScript would reject once wrapped is skipped", () =>
  withWrapped({
    "main.ts": `declare function base<V>(): { new (): object; again(): { value: V } };
      export function make<V>(value: V) {
        return class Made extends base<V>() {
          static override again() { return make(this.value); }
          static size(): number { return 1; }
          static value = value;
        };
      }
      export const dual: {
        <F extends () => unknown>(by: number, body: F): F;
        <F extends () => unknown>(by: string, body: F): F;
      } = (_: unknown, body: () => unknown) => function () { return body(); };\n`,
  }, async (folder, { skipped }) => {
    const names = skipped.map(({ name }: { name: string }) => name);
    assert.deepEqual(names, ["make", "make.Made.again", "dual"]);
    await succeed(`${DENO} check -q main.ts`, folder);
  }));
