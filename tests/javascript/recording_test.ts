import assert from "node:assert/strict";
import { join } from "node:path";
import { readRecords } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { DENO, traceOf, withWrapped } from "./project.ts";

const SHOWN = {
  "[TypeError.prototype, new Error('no')]": '[Error {}, Error("no")]',
  "[Object.create(Set.prototype), new Set([1])]": "[Set {…}, Set {1}]",
  "[new ArrayBuffer(4), new WeakMap(), Promise.resolve()]":
    "[ArrayBuffer {…}, WeakMap {…}, Promise {…}]",
  "[{ é: 1 }, { é: 'x'.repeat(183), id: 1 }, 2]": `[{é: 1}, {é: "${
    "x".repeat(117)
  }…(len 183)", id: 1}, 2]`,
  "[-0, 1.5, NaN, 12n, null, undefined, Symbol('s')]":
    "[-0, 1.5, NaN, 12n, null, undefined, Symbol(s)]",
  "'a\"b\\n\\u0001 é🐍\\ud83d'": '"a\\"b\\n\\u0001 é🐍\\ud83d"',
  "new (class Order { id = 7; #hidden = 1 })": "Order {id: 7}",
  "new Map([[1, new Set(['x'])]])": 'Map {1 => Set {"x"}}',
  "Array.from({ length: 11 }, (_, n) => n)": "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …(len 11)]",
  "[, Buffer.from('a'), new TypeError('no'), Math.max]":
    '[<empty>, Buffer [97], TypeError("no"), [Function max]]',
  "Object.defineProperty({}, 'lazy', { get: Date.now, enumerable: true })":
    "{lazy: <not captured>}",
  "((o) => o.self = o)({})": "{self: <cycle>}",
  "'x'.repeat(198)": `"${"x".repeat(198)}"`,
  "'x'.repeat(199)": `"${"x".repeat(188)}…(len 199)"`,
  "new URL('https://ada:pw@example.com/a?key=1')": "URL(https://example.com/a)",
  "{ user: { API_KEY: 'k', token: 't' }, headers: new Map([['X-Auth-Token', 'k']]) }":
    '{user: {API_KEY: <masked>, token: "t"}, headers: Map {"X-Auth-Token" => <masked>}}',
};

testWith(["node"], "javascript: values show their structure", async () => {
  const calls = await traceOf(
    `function keep(value) {}\n${Object.keys(SHOWN).map((value) => `keep(${value});`).join("\n")}`,
  );
  assert.deepEqual(calls.map((call) => call.a), Object.values(SHOWN));
});

testWith(["node"], "javascript: secrets are masked in patterns and rest parameters", async () => {
  const calls = await traceOf(`
    function login({ user, password: typed }, [secret], ...apiKeys) {}
    login({ user: "ada", password: "p" }, ["s"], "k", "l");`);
  assert.equal(calls[0].a, '{user: "ada", password: <masked>}, <masked>, <masked>, <masked>');
  assert.deepEqual(calls[0].params, ["{user, password: typed}", "[secret]", "*apiKeys"]);
});

testWith(["node"], "javascript: whatever is thrown has a type and a message", async () => {
  const calls = await traceOf(`
    class Refused extends Error { get message() { return explain(); } }
    function explain() { return "asked"; }
    function raise(thrown) { throw thrown; }
    for (const thrown of [new Refused(), "text", undefined, { code: 4 }]) {
      try { raise(thrown); } catch {}
    }`);
  assert.deepEqual(calls.map((call) => call.x), [
    "Refused: asked",
    'string: "text"',
    "undefined: undefined",
    "Object: {code: 4}",
  ]);
});

testWith(["node"], "javascript: minimal records nesting and no values", async () => {
  const source = `
    function inner(n) { throw new RangeError("private " + n); }
    const outer = (n) => { try { inner(n); } catch {} return n; };
    const concise = (n) => outer(n);
    if (concise(5) !== 5) process.exit(1);`;
  const calls = await traceOf(source, {}, { minimal: true });
  assert.deepEqual(calls.map((call) => [call.name, call.parent, call.a, call.r ?? call.x]), [
    ["concise", "", "", ""],
    ["outer", "concise", "", ""],
    ["inner", "outer", "", "RangeError"],
  ]);
});

testWith(
  ["node"],
  "javascript: a counted caller that has ended is written for a raise",
  async () => {
    const source = `
    async function work(n) { await null; if (n === 3) throw new Error("late"); }
    function start(n) { work(n).catch(() => {}); return n; }
    for (let n = 0; n < 5; n++) start(n);`;
    const late = (await traceOf(source, { OUROBOROS_MAX_CALLS: "1" })).filter((call) => call.late);
    assert.deepEqual(late.map((call) => [call.name, call.parent, call.a, call.r ?? call.x]), [
      ["start", "", "3", "3"],
      ["work", "start", "3", "Error: late"],
    ]);
  },
);

testWith(["node"], "javascript: an unwritable trace changes nothing", async () => {
  await withWrapped(
    { "main.js": "const f = (n) => n; console.log(f(1), f(2));" },
    async (folder) => {
      for (const path of [join(folder, "missing/debug.info"), folder]) {
        const ran = await shell("node main.js", folder, { OUROBOROS_DEBUG_INFO: path });
        assert.deepEqual(ran, { code: 0, stdout: "1 2\n", stderr: "" });
      }
    },
  );
});

Deno.test("javascript: counts are exact after Deno.exit", () =>
  withWrapped(
    { "main.ts": "export function f() {}\nf(), f(), f(), Deno.exit(0);" },
    async (folder) => {
      await succeed(`${DENO} run -A main.ts`, folder, { OUROBOROS_MAX_CALLS: "1" });
      const { n, end } = readRecords(join(folder, "debug.info")).at(-1);
      assert.deepEqual([n, end], [2, true]);
    },
  ));
