// deno-lint-ignore-file no-explicit-any
// Receivers, changes, identities, returned failures and lines, through every reader that shows them.
import assert from "node:assert/strict";
import { traceOperations } from "../../lib/operations/trace.ts";
import { findFailures } from "../../lib/trace/index/failures.ts";
import { withTrace } from "../../lib/trace/index/open.ts";
import { ok, refused } from "../support/call.ts";
import { additions, drain, exec, recordsOf, type Spec, times, withTraceFile } from "./traces.ts";

const ask = (name: string, calls: Spec[], input = {}, more: unknown[] = []): Promise<any> =>
  withTraceFile([...recordsOf(calls), ...more], (path) => ok(name, { path, ...input }));

Deno.test("each effect of a call has its phrase, from the trace and from a record alike", async () => {
  const cases: [Spec, string][] = [
    [drain(4100, 77), "Tank.drain(by=77) → None; self.litres: 4100 → 4023"],
    [
      { fn: "fill", params: ["xs"], a: "[]", r: "None", exit: { ch: { xs: "[1]" } } },
      "fill(xs=[]) → None; xs: [] → [1]",
    ],
    [{ fn: "Tank", r: "", exit: { ch: { this: "Tank(n=1)" } } }, "Tank(); built Tank(n=1)"],
    [
      { fn: "count", r: "", exit: { y: { n: 9, first: ["1", "2", "3"], last: "9" } } },
      "count(); yielded 1, 2, 3, …, 9 (9 in all)",
    ],
    [{ fn: "open", r: "nil", exit: { e: "EOF" } }, "open() → nil; failed with EOF"],
    [
      { fn: "step", r: "", entry: { w: { "q[0]": "1" } }, exit: { w: { "q[0]": "2" } } },
      "step(); watch q[0]: 1 → 2",
    ],
    [{ fn: "later", x: "Skip: no", exit: { skip: true } }, "later() skipped by Skip: no"],
  ];
  const calls = cases.map(([call]) => call);
  const table = traceOperations[0].cli.render!(await ask("read_trace", calls));
  const { lines, records } = await ask("read_trace", calls, { brief: true });
  assert.deepEqual(records, []);
  cases.forEach(([, phrase], at) => {
    assert.ok(table.includes(`${phrase}\n`), `${phrase} in ${table}`);
    assert.equal(
      lines[at].replace("self=Tank(litres=4100), ", ""),
      `${phrase} [app.py:3 id=p-${at + 1}]`,
    );
  });
});

Deno.test("a record holds the state, and contains searches it", async () => {
  const { records } = await ask("read_trace", [...additions(2), drain(4100, 77)], {
    contains: "4023",
  });
  assert.deepEqual(
    records.map((
      one: any,
    ) => [one.values, one.receiver, one.changed, one.call_line, one.exit_line]),
    [[[{ name: "by", value: "77" }], "Tank(litres=4100)", { self: "Tank(litres=4023)" }, 10, 9]],
  );
});

Deno.test("an object gets a label where it is held twice, or shared and changed", async () => {
  const on = (fn: string, xs: number, exit = {}): Spec => ({
    fn,
    params: ["xs"],
    a: "[]",
    r: "",
    entry: { o: { xs } },
    exit,
  });
  const { text } = await ask("call_tree", [
    { fn: "swap", params: ["a", "b"], a: "[], []", r: "", entry: { o: { a: 1, b: 1 } } },
    on("keep", 2),
    on("fill", 2, { ch: { xs: "[1]" } }),
    on("read", 3),
    on("peek", 3),
  ]);
  assert.deepEqual(text.split("\n"), [
    "swap(a=[]@1, b=[]@1)",
    "keep(xs=[]@2)",
    "fill(xs=[]@2); xs@2: [] → [1]",
    "read(xs=[])",
    "peek(xs=[])",
  ]);
});

const loading: Spec[] = [{ fn: "skipped", x: "Skip", exit: { skip: true } }, {
  fn: "main",
  r: "0",
  calls: [{
    fn: "load",
    r: "nil",
    entry: { cl: 30 },
    exit: { e: "wrapError: load: no such key" },
    calls: [{
      fn: "get",
      r: "nil",
      entry: { cl: 20 },
      exit: { e: "errorString: no such key", xl: 7, lv: { tries: "3" } },
    }],
  }],
}];

Deno.test("a returned failure has an origin and a path, and a skip has neither", () =>
  withTraceFile(recordsOf(loading), async (path) => {
    const found = await withTrace(
      path,
      undefined,
      async (trace) =>
        (await findFailures(trace, trace.span())).map(({ origin, path, stop }) =>
          [origin, ...path, stop!].map((call) => trace.definitionOf(call).name)
        ),
    );
    assert.deepEqual(found, [["get", "load", "main"]]);
    assert.match(
      (await ok("trace_digest", { path })).text,
      /FAILURES.*\n get\(\).*no such key \[caught app.py:7 .*\n {3}locals: tries=3\n {3}< load\(\):20 < caught in main\(\):30 → 0\n\n/,
    );
  }));

Deno.test("a call in flight is shown at the last line that it reached", async () => {
  const { text } = await ask(
    "trace_digest",
    [{ fn: "main", calls: [{ fn: "spin", entry: { cl: 8 } }] }],
    {},
    [
      { p: "line", id: "p-2", n: 1, l: 41 },
      { p: "line", id: "p-2", n: 2, l: 42, v: { n: "5" } },
      { p: "at", id: "p-2", l: 44 },
    ],
  );
  assert.match(text, / main\(\) \[at app.py:8 .*\n spin\(\) \[at app.py:44 .*\n {3}locals: n=5/);
});

Deno.test("the digest does not call unread arguments the same", async () => {
  const { text } = await ask(
    "trace_digest",
    times(3, () => ({ fn: "read", a: "<socket>", r: "1" })),
  );
  assert.match(text, /≈ alike as far as recorded[^]*read ×3 each ≈\(<socket>\)/);
});

Deno.test("a filter that matches nothing offers names, or says that values were cut", async () => {
  const calls = [drain(1, 1), { fn: "parse", a: "'abc…(len 900)'", r: "1" }];
  for (const reader of ["read_trace", "trace_stats"]) {
    const note = async (input: object) => (await ask(reader, calls, input)).note;
    assert.match(await note({ function: "drian" }), /"drian"\. The nearest: Tank\.drain/);
    assert.match(await note({ file: "ap.py" }), /The nearest: app\.py/);
    assert.match(await note({ contains: "xyz" }), /were cut.*--value-limit/);
    assert.doesNotMatch(await note({ contains: "xyz", function: "drain" }), /were cut/);
  }
});

Deno.test("origin gives the call that produced a value, then those that carried it", async () => {
  const calls: Spec[] = [{ fn: "other", a: "180", r: "80.5" }, {
    fn: "total",
    r: "80",
    calls: [
      {
        fn: "best",
        a: "100",
        r: "80",
        exit: { xl: 45 },
        calls: [{ fn: "round", a: "80", r: "80" }],
      },
    ],
  }, { fn: "pay", a: "Bill(sum=80)", r: "" }];
  const origin = async (value: string) => (await ask("value_origin", calls, { value })).text;
  assert.deepEqual((await origin("80")).split("\n").slice(1), [
    " best(100) → 80 [app.py:45 id=p-3]",
    "   < total()",
    "",
    "CARRIED by, in order of start",
    " out of total() → 80 [app.py:3 id=p-2]",
    " through round(80) → 80 [app.py:3 id=p-4]",
    " into pay(Bill(sum=80)) [app.py:3 id=p-5]",
  ]);
  assert.match(await origin("100"), /FIRST APPEARS.*\n best\(100\).*\n {3}< total/);
  assert.match(await origin("8"), /^No recorded value holds 8 /);
  assert.match(
    (await ask("value_origin", [drain(4100, 77)], { value: "4023" })).text,
    /^PRODUCED.*\n Tank.drain/,
  );
});

Deno.test("a tree is found by name and nth, cut by depth, and hides what it is told to", () =>
  withTraceFile([
    ...recordsOf([{ fn: "main", r: "", calls: [{ fn: "m.work", r: "", calls: additions(3) }] }]),
    { p: "in", dep: 0, fn: "nameless" },
    exec(),
  ], async (path) => {
    const tree = async (input: object) => (await ok("call_tree", { path, ...input })).text;
    assert.match(await tree({ name: "add", nth: -1 }), /^Call 3 of 3[^]*\nadd\(a=2, b=1\) → 3 \[/);
    assert.match(await tree({ name: "work", depth: 0 }), /\nm\.work\(\) \[\+3 calls [^\n]*\n\[/);
    assert.match(await tree({ depth: 1 }), /^main\(\).*\n {2}m\.work\(\) \[\+3 calls/);
    assert.match(
      await tree({ hide: ["ADD", "wrok"] }),
      /work\(\)\n[^]*Hidden: 3 calls[^]*nearest: m\.work/,
    );
    await refused("call_tree", { path, name: "wrok" }, /The nearest: m\.work/);
    await refused("call_tree", { path, name: "add", nth: 4 }, /records 3 calls of add/);
    for (const [printed] of (await tree({ depth: 1 })).matchAll(/id=(?!ID)[^\]]+/g)) {
      assert.ok((await tree({ call_id: printed })).includes(`${printed}]`), printed);
    }
    assert.match(await tree({}), /nameless\(\) in flight \[id=at:\d+\]/);
  }));
