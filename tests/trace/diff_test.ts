import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ok, refused } from "../support/call.ts";
import { additions, exec, recordsOf, type Spec, times, withTraceFile } from "./traces.ts";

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
