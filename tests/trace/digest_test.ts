import assert from "node:assert/strict";
import * as fc from "fast-check";
import { digestTrace } from "../../lib/present/digest/digest.ts";
import { ok } from "../support/call.ts";
import { additions, exec, recordsOf, type Spec, times, withTraceFile } from "./traces.ts";

const digestOf = (records: unknown[], budget = 8000) =>
  withTraceFile(records, (path) => digestTrace(path, { budget }));

const ZERO = "ZeroDivisionError: division by zero";
const swallowed: Spec = {
  fn: "report",
  r: "0",
  calls: [{
    fn: "mean",
    params: ["xs"],
    a: "[]",
    x: ZERO,
    calls: [{ fn: "div", id: "origin", params: ["a", "b"], a: "0, 0", x: ZERO }, {
      fn: "tidy",
      r: "",
    }],
  }],
};

Deno.test("a small run is told in full, in order of priority", async () => {
  const records = [
    { p: "file", file: "app.py", wrapped: [["div", 3], ["unused", 9]], unwrapped: [] },
    ...recordsOf([{ fn: "main", calls: [swallowed, { fn: "wait", params: ["s"], a: "99" }] }]),
    exec(137, { timed_out: true }),
  ];
  const lines = (await digestOf(records)).split("\n");
  const expected = [
    "`python3 app.py` timed out.",
    " wait(s=99) [app.py:3 id=p-6]",
    ` div(a=0, b=0) raised ${ZERO} [caught app.py:3 id=origin]`,
    "   < mean(xs=[]) < caught in report() → 0 < main",
    " report ×1 () → 0",
    "app.py: unused",
  ];
  assert.deepEqual(lines.filter((line) => expected.includes(line)), expected);
  assert.equal(lines.filter((line) => line.includes(") raised") && line.includes("id=")).length, 1);
});

Deno.test("a lone exception shows among hundreds of expected ones", async () => {
  const expected = times(400, (n) => ({ fn: `check_${n}`, a: `${n}`, x: `ValueError: bad ${n}` }));
  const text = await digestOf(
    recordsOf([...expected.slice(0, 200), swallowed, ...expected.slice(200)]),
  );
  assert.match(text, /div\(a=0, b=0\) raised ZeroDivisionError.*\n.*caught in report/);
  assert.match(text, /… \d+ more exceptions of other kinds: read_trace outcome=raised/);
});

Deno.test("a deep recursion in flight shows its two ends", async () => {
  let call: Spec = { fn: "walk", params: ["n"], a: "600" };
  for (let n = 599; n > 0; n--) call = { fn: "walk", params: ["n"], a: `${n}`, calls: [call] };
  const text = await digestOf(recordsOf([{ fn: "main", calls: [call] }]), 1000);
  assert.match(text, / main\(\).*\n walk\(n=1\)[^]* … \d+ calls\n[^]* walk\(n=600\)/);
});

Deno.test("samples hold the first, the last and the odd call, numbered as nth numbers them", () => {
  const calls = additions(5000);
  calls[3210].r = "None";
  return withTraceFile(
    recordsOf([...calls, { fn: "rare", params: ["x"], a: "7", r: "8" }]),
    async (path) => {
      const { text } = await ok("trace_digest", { path, budget: 900 });
      assert.match(text, / add ×5000\n {2}#1 \(a=0, b=1\) → 1\n/);
      assert.match(text, /#3211 \(a=3210, b=1\) → None\n/);
      assert.match(text, /#5000 \(a=4999, b=1\) → 5000\n rare ×1 \(x=7\) → 8/);
      for (const [, nth, args] of text.matchAll(/#(\d+) \((.*)\)/g)) {
        const page = await ok("read_trace", { path, name: "add", nth: Number(nth) });
        assert.equal(`a=${page.records[0].args.replace(", ", ", b=")}`, args);
      }
    },
  );
});

Deno.test("equal calls fold, with their exact number", async () => {
  const calls = times(100, (n) => ({ fn: "even", a: `${n % 2}`, r: `${n % 2 === 0}` }));
  const text = await digestOf(recordsOf([...calls, ...times(9, () => ({ fn: "tick", r: "1" }))]));
  assert.match(text, /#1 \(0\) → true ×50\n {2}#2,100 \(1\) → false ×50\n tick ×9 always \(\) → 1/);
});

Deno.test("the last run is digested unless another is chosen", () =>
  withTraceFile(
    [...recordsOf(additions(3)), exec(), exec(2, { err: "no such file\n" })],
    async (path) => {
      const { text } = await ok("trace_digest", { path });
      assert.match(
        text,
        /run 2 of 2.*status 2\.\nNo wrapped code ran in this run.*\nstderr: no such file/,
      );
      assert.match((await ok("trace_digest", { path, run: 1 })).text, /add ×3/);
    },
  ));

Deno.test("no text reply exceeds its budget or splits a character", () => {
  const { call } = fc.letrec((tie) => ({
    call: fc.record({
      fn: fc.constantFrom("a", "Cart.total", "😀".repeat(30)),
      a: fc.constantFrom("", "1, 2", `'${"😀\n".repeat(60)}'`),
      r: fc.constantFrom(undefined, "1", "😀".repeat(90)),
      x: fc.constantFrom(undefined, undefined, "E: 😀", "F"),
      calls: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie("call"), { maxLength: 4 })),
    }),
  }));
  const run = fc.array(call as fc.Arbitrary<Spec>, { maxLength: 6 });
  return fc.assert(
    fc.asyncProperty(
      run,
      run,
      fc.integer({ min: 1, max: 2500 }),
      (one, other, budget) =>
        withTraceFile(
          [...recordsOf(one, "a"), exec(), ...recordsOf(other, "b"), exec(1)],
          async (path) => {
            for (const name of ["trace_digest", "call_tree", "trace_diff"]) {
              const { text } = await ok(name, { path, budget });
              assert.ok(text.length <= budget && text.isWellFormed(), `${name}: ${text}`);
            }
          },
        ),
    ),
    { seed: 6, numRuns: 120 },
  );
});

Deno.test("a tight budget goes to the failure, and never to a lesser part", async () => {
  const records = [...recordsOf([...additions(50), swallowed]), exec(1)];
  for (let budget = 100; budget < 700; budget += 50) {
    const text = await digestOf(records, budget);
    if (budget >= 350) assert.match(text, /div\(a=0, b=0\) raised/);
    if (text.includes("SLOWEST")) assert.match(text, /EXCEPTIONS[^]*CALLS/);
  }
});

Deno.test("an exception's other messages follow it, the commonest first, and add up", async () => {
  const keys = [..."abccc", ...Array.from({ length: 300 }, (_, n) => `k${n}`)];
  const records = recordsOf(keys.map((key) => ({ fn: "get", a: "1", x: `KeyError: '${key}'` })));
  const text = await digestOf(records, 1200);
  const [, list, rest] = /'a' \[×305 .*\n {3}also: ('c' ×3 \| 'b' .*) \| … (\d+) more: /.exec(
    text,
  )!;
  assert.equal(1 + 2 + list.split(" | ").length + Number(rest), 305);
});

Deno.test("spare room goes to the samples that stand for most calls", async () => {
  const often = times(3000, (n) => ({ fn: "often", a: `${n % 30}`, r: "1" }));
  const text = await digestOf(recordsOf([...additions(2000), ...often]), 1400);
  assert.equal(text.match(/ ×100$/gm)?.length, 30);
  assert.match(text, /#1 \(a=0, b=1\)[^]*#2000 \(a=1999, b=1\)/);
});
