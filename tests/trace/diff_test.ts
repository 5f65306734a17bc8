import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ok, refused } from "../support/call.ts";
import { withTrace } from "../../lib/trace/index/open.ts";
import { firstDifferences } from "../../lib/trace/query/diff/first.ts";
import {
  additions,
  drain,
  exec,
  recordsOf,
  type Spec,
  testOf,
  times,
  withTraceFile,
} from "./traces.ts";

const diffOf = (one: Spec[], other: Spec[], more: unknown[] = []) =>
  withTraceFile(
    [...recordsOf(one, "a"), exec(), ...recordsOf(other, "b"), ...more, exec()],
    async (path) => (await ok("trace_diff", { path })).text as string,
  );

Deno.test("order, threads, durations and addresses make no difference", () => {
  const calls = (address: string, d: number): Spec[] =>
    times(30, (n) => ({
      fn: ["next", "use"][n % 2],
      a: n % 2 ? `<Foo at 0x7f${address}>, Bar@${address}, #PID<0.${d}.0>` : "",
      r: `${n % 7}`,
      th: `${d}.${n % 3}`,
      d,
    }));
  return fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(calls("00c0ffee", 2), { minLength: 30 }),
      async (other) => {
        assert.match(await diffOf(calls("1b6d3586", 1), other), /No difference/);
      },
    ),
    { seed: 7, numRuns: 20 },
  );
});

Deno.test("a wrong value deep inside comes before the callers that passed it on", async () => {
  const run = (rate: string): Spec[] => [...additions(300), {
    fn: "total",
    r: `total ${rate}`,
    calls: [{ fn: "rate", params: ["code"], a: "'DE'", r: rate }, { fn: "apply", a: rate, r: "" }],
  }];
  const text = await diffOf(run("'0xabcdef01'"), run("'0xabcdef02'"));
  assert.match(
    text,
    /first\n rate\(code='DE'\).*\n {2}A → '0xabcdef01'\n {2}B → '0xabcdef02'\n {3}< total/,
  );
  assert.match(text, /apply: ×1, 1 with other arguments/);
  assert.doesNotMatch(text, /add/);
});

Deno.test("of a function with state, the first call that differs is shown", async () => {
  const run = (results: string) => [...results].map((r) => ({ fn: "next", r }));
  assert.match(await diffOf(run("01010"), run("01110")), /id=b-3\]\n {2}A → 0\n {2}B → 1/);
});

Deno.test("calls that appeared, vanished, changed in number or hung are named", async () => {
  const tick = { fn: "tick", r: "" };
  const text = await diffOf(
    [tick, { fn: "old", r: "" }, { fn: "wait", r: "1" }],
    [tick, tick, { fn: "new", a: "5", r: "" }, { fn: "wait" }],
  );
  for (const part of ["B in flight", "tick: ×1 in A, ×2 in B", "old: vanished", "B only: new(5)"]) {
    assert.ok(text.includes(part), `${part} in ${text}`);
  }
});

Deno.test("a function past the limit compares by its count, not by which calls were written", async () => {
  const count = { p: "count", pr: "b", fn: "add", f: "app.py#add", n: 2, end: true };
  assert.match(
    await diffOf(additions(4), additions(4).slice(2), [count]),
    /No difference[^]*by count only/,
  );
});

Deno.test("two files compare even from different folders, and one run alone is refused", () =>
  withTraceFile(
    recordsOf([{ fn: "f", file: "/one/m.py", r: "1" }]),
    (path) =>
      withTraceFile(recordsOf([{ fn: "f", file: "/two/m.py", r: "1" }]), async (other) => {
        assert.match((await ok("trace_diff", { path, other })).text, /No difference/);
        await refused("trace_diff", { path }, /holds 1 run/);
      }),
  ));

Deno.test("a reading of the clock makes no difference, and another date does", async () => {
  const run = (time: string) => [{ fn: "stamp", r: `Date(${time})` }];
  assert.match(
    await diffOf(run("2026-01-01T00:00:00.001Z"), run("2026-01-01T00:00:02Z")),
    /No difference/,
  );
  assert.match(
    await diffOf(run("2020-01-01T00:00:00Z"), run("2020-01-01T00:00:02Z")),
    /DIFFERENT OUTCOME/,
  );
});

Deno.test("an outcome that may follow from the clock comes after one that cannot", async () => {
  const run = (
    n: number,
  ) => [{ fn: "encode", a: `2026-01-01T00:00:0${n}Z`, r: `${n}` }, { fn: "rate", r: `${n}` }];
  assert.match(await diffOf(run(1), run(2)), /rate\(\)[^]*encode.*\n.*equal but for the time/);
});

Deno.test("a call that corrupts a field and returns nothing comes first, with that field", async () => {
  for (const rest of ["", ", log=[1, …(len 40)]"]) {
    const run = (
      left: number,
    ): Spec[] => [drain(5000, 900, 4100, rest), drain(4100, 77, left, rest), {
      fn: "Tank.level",
      r: `${left}`,
      entry: { s: `Tank(litres=${left}${rest})` },
    }];
    const text = await diffOf(run(4023), run(4177));
    assert.match(text, /first\n Tank.drain\(self=Tank\(litres=4100.*by=77\)/);
    assert.match(
      text,
      /A → None; self.litres: 4100 → 4023\n {2}B → None; self.litres: 4100 → 4177/,
    );
    assert.match(text, /Tank.level\(\).*\n.*another receiver: Tank\(litres=4023.* against/);
    assert.equal(text.includes("alike as far as recorded"), rest !== "");
  }
});

Deno.test("arguments that were cut or unread are never called equal", async () => {
  const run = (a: string, r: string) => [{ fn: "read", a, r }];
  for (const a of ["<socket>", "[1, …(len 11)]", "0x7ffd1234abcd", "File(fd=<not captured>)"]) {
    assert.doesNotMatch(await diffOf(run(a, "1"), run(a, "2")), /equal/i);
    assert.match(await diffOf(run(a, "1"), run(a, "1")), /only as far as recorded/);
  }
  for (const a of ["'<b>'", "vector<int>{1}", "<<1, 2>>"]) {
    assert.match(await diffOf(run(a, "1"), run(a, "2")), /EQUAL ARGUMENTS/);
  }
});

Deno.test("a new call is put under the caller that made it, however far up they differ", async () => {
  const leaf = { fn: "leaf", a: "1", r: "" };
  for (const between of [false, true]) {
    const run = (skipped: string): Spec[] =>
      [..."abc"].map((s) => {
        const calls = s === skipped ? [] : [leaf];
        return {
          fn: "outer",
          a: s,
          id: s + skipped,
          r: "",
          calls: between ? [{ fn: "mid", r: "", calls }] : calls,
        };
      });
    const { text, parent } = await withTraceFile(
      [...recordsOf(run("b"), "a"), exec(), ...recordsOf(run(""), "b"), exec()],
      async (path) => {
        const { text } = await ok("trace_diff", { path });
        const [, id] = /B only: leaf\(1\) .*id=(\S+)\]/.exec(text)!;
        return { text, parent: (await ok("call_tree", { path, call_id: id })).text };
      },
    );
    assert.match(between ? parent : text, /outer\(b\)/);
  }
});

Deno.test("the first differences can be asked for within tests, as real calls", () => {
  const run = (tag: string, r: string) =>
    JSON.parse(
      JSON.stringify([
        ...testOf("one", [{ fn: "noise", r }]),
        ...testOf("two", [{ fn: "rate", r }]),
      ]).replace(/"(id|pa|te)":"/g, `$&${tag}`),
    );
  return withTraceFile(
    [...run("a", "1"), exec(), ...run("b", "2"), exec()],
    (path) =>
      withTrace(path, undefined, async (trace) => {
        const [one, other] = [1, 2].map((run) => ({ trace, span: trace.span(run) }));
        const found = await firstDifferences([one, other], ["two"]);
        assert.deepEqual(
          found.map(({ calls, likeness }) => [
            likeness,
            ...calls.map((call) => trace.entryOf(call).id),
          ]),
          [["equal", "atwo-2", "btwo-2"]],
        );
        assert.equal(trace.testOf(found[0].calls[1])?.name, "two");
      }),
  );
});
