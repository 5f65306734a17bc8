import assert from "node:assert/strict";
import { ok, refused } from "../support/call.ts";
import { additions, recordsOf, type Spec, times, withTraceFile } from "./traces.ts";

const treeOf = (records: unknown[], input = {}) =>
  withTraceFile(
    records,
    async (path) => (await ok("call_tree", { path, ...input })).text as string,
  );

Deno.test("repeats fold to the first, the last and the one that raised", async () => {
  const calls = additions(1000);
  calls[500] = { ...calls[500], r: undefined, x: "E: no" };
  assert.deepEqual((await treeOf(recordsOf([{ fn: "main", r: "0", d: 2, calls }]))).split("\n"), [
    "main() → 0 2s [id=p-1]",
    "  add(a=0, b=1) → 1",
    "  … add ×997 more",
    "  add(a=500, b=1) raised E: no [id=p-502]",
    "  add(a=999, b=1) → 1000",
    "Folded repeats: read_trace name=NAME parent_id=ID",
  ]);
});

Deno.test("a level is filled before the next, and a cut names the call to ask for", async () => {
  const chain = (name: string, depth: number): Spec => ({
    fn: `${name}${depth}`,
    id: `${name}${depth}`,
    r: "1",
    calls: depth < 30 ? [chain(name, depth + 1)] : [],
  });
  const records = recordsOf([chain("a", 0), chain("b", 0), chain("c", 0)]);
  const text = await treeOf(records, { budget: 300 });
  assert.match(text, /a2\(\)[^]*b2\(\)[^]*c2\(\)/);
  const [, id] = /\[\+1 call id=(b\d)\]/.exec(text)!;
  assert.match(await treeOf(records, { call_id: id }), /^caller: b0\(\)[^]* b30\(\)/);
});

Deno.test("callees are found after their caller has ended, or without it", async () => {
  const text = await treeOf([
    { p: "in", id: "1", fn: "start" },
    { p: "out", id: "1", fn: "start", r: "" },
    ...times(2, (n) => ({ p: "in", id: `t${n}`, pa: ["1", "lost"][n], fn: `task${n}` })),
  ]);
  assert.equal(text, "start()\n  task0() in flight [id=t0]\ntask1() in flight [id=t1]");
});

Deno.test("an unknown id is refused, and a ring of callers ends", () =>
  withTraceFile(
    times(2, (n) => ({ p: "in", id: `${n}`, pa: `${1 - n}`, fn: "f" })),
    async (path) => {
      await refused("call_tree", { path, call_id: "x" }, /No call has the id "x"/);
      assert.match((await ok("call_tree", { path, call_id: "0" })).text, /f\(\) in flight/);
    },
  ));

Deno.test("a call is shown between the calls that its caller made next to it", async () => {
  const text = await treeOf(recordsOf([{ fn: "main", r: "", calls: additions(9) }]), {
    call_id: "p-3",
  });
  assert.match(
    text,
    /main.*\nbefore: add\(a=0.*\nadd\(a=1.*\nafter: add\(a=2[^]*other calls: call_tree call_id=p-1/,
  );
});
