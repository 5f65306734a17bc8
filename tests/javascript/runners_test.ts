// deno-lint-ignore-file no-explicit-any
// Each real test runner under `run`, on one faulty module.

import assert from "node:assert/strict";
import { join } from "node:path";
import { type Files, withFolder } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { underRun } from "./project.ts";

const CART = `exports.total = function total(price, off) {
  if (off) {
    return price + off;
  }
  return price;
};
exports.later = (ms, then) => new Promise((done) => setTimeout(() => done(then()), ms));
`;
const LOAD = `const { total, later } = require("./cart.js"), assert = require("node:assert");`;

/** Two tests that overlap, and call `total` from timers. */
function overlapping(declare: string) {
  return `${declare}("slow", () => later(60, () => total(1)));
    ${declare}("quick", () => later(5, () => total(2)));`;
}

function withRunners(files: Files, use: (folder: string) => Promise<void>) {
  return withFolder({ "package.json": "{}", "cart.js": CART, ...files }, async (folder) => {
    const modules = (await succeed("javascript-runners", folder)).trim();
    Deno.symlinkSync(modules, join(folder, "node_modules"));
    await use(folder);
  });
}

/** Each test as `name: outcome: the arguments of its calls of total`. */
function summary({ records, calls }: { records: any[]; calls: any[] }) {
  return records.filter(({ p }) => p === "test").map(({ id, name }) => {
    const outcome = records.findLast(({ p, te }) => p === "end" && te === id)?.outcome;
    const made = calls.filter(({ fn, te }) => fn === "total" && te === id);
    return `${name}: ${outcome}: ${made.map(({ a }) => a.split(",")[0]).join(" ")}`.trim();
  }).sort();
}

/** The first failure names both values and its line, and its test ran the faulty branch. */
function checkFailure({ records }: { records: any[] }, file: string, line: number) {
  const failure = records.find((record) => record.p === "fail" && record.line === line);
  assert.match(failure.message, /72[^]*88|88[^]*72/);
  assert.deepEqual([failure.file, failure.stack[0]], [file, [file, line]]);
  const { f } = records.find(({ p, fn }) => p === "fn" && fn === "total");
  const ran = records.filter(({ p, te }) => p === "ran" && te === failure.te);
  assert.deepEqual(ran.flatMap(({ fns }) => fns).find(([ref]) => ref === f), [
    f,
    1,
    [2, 3],
    [2],
    [],
  ]);
}

const NEEDS = ["node", "javascript-runners"];

for (const node of ["node", "node-22"]) {
  testWith(
    [node],
    `javascript: node:test is followed into its children, by ${node}`,
    () =>
      withFolder({
        "cart.js": CART,
        "a.test.js": `${LOAD} const { describe, it, test, beforeEach } = require("node:test");
        describe("cart", () => {
          it("discounts", () => assert.strictEqual(total(80, 8), 72));
          beforeEach(() => total(9));
        });
        describe("both", { concurrency: 2 }, () => { ${overlapping("it")} });
        test("outer", async (t) => { total(3); await t.test("inner", () => total(4)); total(5); });
        test.todo("some day", () => assert.fail());`,
        "broken.test.js": `${LOAD}\nconst load = () => null.x; load();`,
      }, async (folder) => {
        const run = await underRun(folder, `${node} --test`);
        assert.deepEqual(summary(run), [
          "both > quick: passed: 2",
          "both > slow: passed: 1",
          "broken.test.js: failed:",
          "cart > discounts: failed: 9 80",
          "outer > inner: passed: 4",
          "outer: passed: 3 5",
          "some day: skipped:",
        ]);
        assert.equal(
          run.records.find(({ p, line }) => p === "fail" && line === 3).file,
          "a.test.js",
        );
        const only = { focus: ["outer > inner"], focusOnly: true };
        assert.deepEqual(summary(await underRun(folder, `${node} a.test.js`, only)), [
          "outer > inner: passed: 4",
          "outer: passed: 3 5",
        ]);
      }),
  );
}

testWith(
  NEEDS,
  "javascript: tape tells of each failed assertion, behind npm test",
  () =>
    withRunners({
      "package.json": '{ "scripts": { "test": "tape spec.js" } }',
      "spec.js": `${LOAD} const test = require("tape");
      test("discounts", (t) => {
        t.equal(total(80, 8), 72);
        t.ok(false);
        t.end();
      });
      test("outer", (t) => {
        t.test("first", (t) => { total(1); t.end(); });
        t.test("second", (t) => { total(2); t.end(); });
      });
      test("short", (t) => { t.plan(2); t.pass(); t.end(); });
      test("throws", () => null.x);`,
    }, async (folder) => {
      const run = await underRun(folder, "npm test");
      assert.deepEqual(summary(run), [
        "discounts: failed: 80",
        "outer > first: passed: 1",
        "outer > second: passed: 2",
        "outer: passed:",
        "short: failed:",
        "throws: failed:",
      ]);
      checkFailure(run, "spec.js", 3);
      assert.equal(run.records.filter(({ p }) => p === "fail").length, 4);
    }),
);

testWith(NEEDS, "javascript: Mocha's tests and hooks are followed", () =>
  withRunners({
    "spec.js": `${LOAD}
      describe("cart", () => {
        it("discounts", () => assert.equal(total(80, 8), 72, "wrong"));
        it("waits", () => later(1, () => total(1)));
        it("skips", function () { this.skip(); });
      });
      describe("broken", () => { before(() => null.x); it("never", () => {}); });`,
  }, async (folder) => {
    const run = await underRun(folder, "node_modules/.bin/mocha spec.js");
    assert.deepEqual(summary(run), [
      'broken "before all" hook for "never": failed:',
      "cart discounts: failed: 80",
      "cart skips: skipped:",
      "cart waits: passed: 1",
    ]);
    checkFailure(run, "spec.js", 3);
    assert.equal(run.calls.find(({ fn }) => fn.includes("skips")).skip, true);
  }));

testWith(NEEDS, "javascript: Jest's tests are followed, with hoisted mocks", () =>
  withRunners({
    "rate.js": "exports.rate = () => 1;",
    "a.test.js": `${LOAD} const { rate } = require("./rate.js");
      describe("cart", () => {
        it("discounts", () => expect(total(80, 8)).toBe(72));
        it("counts", () => expect.assertions(1));
        it("mocks", () => expect(total(rate())).toBe(7));
        it.failing("known", () => null.x);
        ${overlapping("it.concurrent")}
      });
      jest.mock("./rate.js", () => ({ rate: () => { const seven = 7; return seven ? seven : 0; } }));`,
    "broken.test.js": `${LOAD} null.x;`,
  }, async (folder) => {
    const run = await underRun(folder, "node_modules/.bin/jest -i --no-cache");
    assert.deepEqual(summary(run), [
      "broken.test.js: failed:",
      "cart › counts: failed:",
      "cart › discounts: failed: 80",
      "cart › known: skipped:",
      "cart › mocks: passed: 7",
      "cart › quick: passed: 2",
      "cart › slow: passed: 1",
    ]);
    checkFailure(run, "a.test.js", 3);
    const only = { focus: ["cart › quick"], focusOnly: true };
    const focused = await underRun(folder, "node_modules/.bin/jest a.test.js", only);
    assert.deepEqual(summary(focused), ["cart › quick: passed: 2"]);
  }));

testWith(NEEDS, "javascript: Vitest's tests are followed, in TypeScript", () =>
  withRunners({
    "a.test.ts": `import { beforeAll, describe, expect, it } from "vitest";
      import { later, total } from "./cart.js";
      it("discounts", () => expect(total(80, 8) as number).toBe(72));
      describe("both", () => { ${overlapping("it.concurrent")} });
      describe("broken", () => { beforeAll(() => (null as any).x); it("never", () => {}); });
      it("skips", ({ skip }) => skip());`,
  }, async (folder) => {
    const run = await underRun(folder, "node_modules/.bin/vitest run --no-cache");
    assert.deepEqual(summary(run), [
      "a.test.ts > both > quick: passed: 2",
      "a.test.ts > both > slow: passed: 1",
      "a.test.ts > broken: failed:",
      "a.test.ts > discounts: failed: 80",
      "a.test.ts > skips: skipped:",
    ]);
    checkFailure(run, "a.test.ts", 3);
  }));
