// What the readers say of a test suite's run.
import assert from "node:assert/strict";
import { traceOperations } from "../../lib/operations/trace.ts";
import { ok, refused } from "../support/call.ts";
import { additions, drain, exec, recordsOf, testOf, times, withTraceFile } from "./traces.ts";

const ran = (te: string, calls: number) => ({
  p: "ran",
  te,
  fns: [["app.py#add", calls, [], [], []]],
});
const counted = (n: number, end?: true) => ({
  p: "count",
  pr: "p",
  fn: "add",
  f: "app.py#add",
  n,
  end,
});
const suite = [
  ...times(12, (n) => testOf(`test_ok_${n}`, [{ fn: "check", x: "ValueError: expected" }])).flat(),
  ...testOf("test_drain", [
    drain(4100, 77),
    {
      fn: "level",
      r: "80",
      entry: { cl: 11 },
      calls: [{ fn: "gauge", r: "80", entry: { cl: 5 } }],
    },
  ], "assert 80 == 72"),
  { p: "test", id: "hung", name: "test_hangs", file: "test_app.py", line: 20 },
  exec(1),
];

Deno.test("the digest leads with the failing tests and the calls under their assertions", () =>
  withTraceFile(suite, async (path) => {
    const { text } = await ok("trace_digest", { path });
    assert.deepEqual(text.split("\n").slice(1, 11), [
      "14 tests: 1 failed, 1 unfinished, 12 passed.",
      "28 calls of 17 functions: 13 raised, 0 in flight. Not listed: 12 exceptions inside passing tests.",
      "",
      "FAILED test_drain [test_app.py:11]",
      "  assert 80 == 72",
      " line 10: Tank.drain(self=Tank(litres=4100), by=77) → None; self.litres: 4100 → 4023 [app.py:3 id=test_drain-2]",
      " line 11: level() → 80 [app.py:3 id=test_drain-3]",
      "   line 5: gauge() → 80 [app.py:3 id=test_drain-4]",
      "UNFINISHED test_hangs [test_app.py:20]",
      "For the cause: ouroboros why -- COMMAND (explain_failure). One test: test=NAME",
    ]);
    assert.doesNotMatch(text, /EXCEPTIONS|test_ok_\d+ ×/);
    assert.match((await ok("trace_digest", { path, test: "ok_3" })).text, /EXCEPTIONS.*\n check/);
  }));

Deno.test("every reader takes a test, and offers the nearest to an unknown one", () =>
  withTraceFile(suite, async (path) => {
    for (const { name } of traceOperations) {
      const input = {
        path,
        ...{ trace_diff: { other: path }, value_origin: { value: "80" } }[name],
      };
      const reply = JSON.stringify(await ok(name, { ...input, test: "drain" }));
      assert.match(reply, name === "trace_diff" ? /, 4 calls/ : /gauge/, name);
      assert.doesNotMatch(reply, /check/, name);
      await refused(name, { ...input, test: "test_drian" }, /The nearest: test_drain/);
    }
    const { records } = await ok("read_trace", { path, name: "gauge" });
    assert.equal(records[0].test, "test_drain");
  }));

Deno.test("counts come from count records and, in a test or after a kill, from ran records", async () => {
  const tests = [
    ...testOf("one", additions(3)),
    ran("one", 50),
    ...testOf("two", additions(2)),
    ran("two", 7),
  ];
  const countOf = (more: unknown[], test?: string) =>
    withTraceFile([...tests, ...more], async (path) => {
      const { by_function: [add], note } = await ok("trace_stats", { path, test, name: "add" });
      assert.match(note, /passed the limit on calls in a test/);
      return `${add.count}${add.count_is_lower_bound ? "+" : ""}`;
    });
  assert.equal(await countOf([counted(60, true)]), "65");
  assert.equal(await countOf([counted(60, true)], "two"), "7");
  assert.equal(await countOf([counted(1)]), "57+");
  assert.equal(await countOf([counted(1)], "one"), "50");
});

Deno.test("a test's records may follow its calls", () => {
  const [test, ...rest] = testOf("late", additions(1), "no");
  return withTraceFile([...rest.slice(0, -2), test, ...rest.slice(-2)], async (path) => {
    assert.match((await ok("trace_digest", { path })).text, /FAILED late.*\n {2}no\n add\(a=0/);
  });
});

Deno.test("what may have run unseen is not observed, with the reason, and not never called", async () => {
  const files = ["app.py", "vm.py"].map((file) => (
    { p: "file", file, wrapped: [["add", 3], [`in_${file[0]}`, 9]], unwrapped: [] }
  ));
  const digestOf = (...more: unknown[]) =>
    withTraceFile(
      [...files, ...recordsOf(additions(1)), ...more],
      async (path) => (await ok("trace_digest", { path })).text,
    );
  const gap = { p: "gap", fn: "", file: "vm.py", line: 0, why: "compiled apart" };
  assert.match(
    await digestOf(gap),
    /NOT OBSERVED.*\nadd, in_v: compiled apart\n\nNEVER CALLED\napp.py: in_a$/,
  );
  const lost = await digestOf(exec(0, { lost: "The trace was deleted during the run." }));
  assert.match(lost, /At least 1 call[^]*deleted during the run[^]*NOT OBSERVED.*\nin_a/);
  assert.doesNotMatch(lost, /NEVER CALLED/);
});
