// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { traceOperations } from "../../lib/operations/trace.ts";
import { CallLog } from "../../lib/trace/index/call_log.ts";
import { ok } from "../support/call.ts";
import { additions, recordsOf, times, withTraceFile } from "./traces.ts";

const counted = (pr: string, n: number, end?: true) => ({
  p: "count",
  pr,
  fn: "add",
  f: "app.py#add",
  n,
  end,
});

Deno.test("functions are counted by name and file, most called first", () =>
  withTraceFile(
    recordsOf([
      { fn: "load", file: "a.py", r: "1", d: 4 },
      { fn: "load", file: "b.py", r: "1", d: 1 },
      { fn: "load", file: "b.py", x: "E", d: 2, th: "1.2" },
    ]),
    async (path) => {
      const stats = await ok("trace_stats", { path });
      assert.deepEqual(stats.by_function[0], {
        name: "load",
        file: "b.py",
        line: 3,
        count: 2,
        result: 1,
        raised: 1,
        unknown: 0,
        duration_seconds: { min: 1, max: 2, mean: 1.5, total: 3, count: 2 },
      });
      assert.deepEqual(stats.by_thread[0], { thread: "1.1", count: 2, functions: 2, cpus: [] });
      assert.deepEqual([stats.function_count, stats.duration_seconds.total], [2, 7]);
    },
  ));

Deno.test("calls past the limit are counted once, and as a lower bound after a crash", async () => {
  const late = [
    { p: "in", id: "p-9", fn: "add", f: "app.py#add", late: true },
    { p: "out", id: "p-9", fn: "add", x: "E" },
  ];
  const ended = [...recordsOf(additions(2)), counted("p", 1), ...late, counted("p", 50, true)];
  const summary = async (path: string, filter = {}) => {
    const { by_function: [add], count_is_lower_bound } = await ok("trace_stats", {
      path,
      ...filter,
    });
    return [add.count, add.unrecorded, count_is_lower_bound];
  };
  await withTraceFile(ended, async (path) => {
    assert.deepEqual(await summary(path), [52, 49, false]);
    assert.deepEqual(await summary(path, { outcome: "raised" }), [1, undefined, false]);
  });
  await withTraceFile([...ended, counted("q", 4096)], async (path) => {
    assert.deepEqual(await summary(path), [52 + 4096, 49 + 4096, true]);
  });
});

Deno.test("every reader tells of both limits and of malformed lines", () =>
  withTraceFile(
    [...recordsOf(additions(2)), counted("p", 7, true), "oops", { p: "limit", pr: "p", bytes: 99 }],
    async (path) => {
      for (const { name } of traceOperations) {
        const reply = await ok(name, {
          path,
          ...{ trace_diff: { other: path }, value_origin: { value: "1" } }[name],
        });
        for (
          const gap of [/OUROBOROS_MAX_BYTES=99/, /7 calls counted but not/, /1 malformed line/]
        ) {
          assert.match(reply.text ?? reply.note, gap, name);
        }
      }
    },
  ));

Deno.test("among thousands of threads and functions the counts stay exact and the reply fits", () => {
  const calls = times(3000, (n) => ({ fn: `f${n}`, r: "", th: `1.${n}` }));
  const busy = times(3, () => ({ fn: "f2999", r: "", th: "1.2998" }));
  return withTraceFile(recordsOf([...calls, ...busy]), async (path) => {
    const stats = await ok("trace_stats", { path }, { replyBudget: 6000 });
    assert.ok(JSON.stringify(stats).length <= 6000);
    assert.deepEqual([stats.thread_count, stats.function_count, stats.total_calls], [
      3000,
      3000,
      3003,
    ]);
    assert.deepEqual(stats.by_thread[0], { thread: "1.2998", count: 4, functions: 2, cpus: [] });
    assert.equal(stats.by_function[0].name, "f2999");
    assert.match(stats.note, /most called of 3000.*busiest of 3000/);
  });
});

Deno.test("calls that went to the temporary file come back in order", async () => {
  const log = new CallLog(1);
  for (let n = 0; n < 20_000; n++) log.append().place(n, 0, 0, 0, 0);
  const keys: any[] = [];
  await log.each((call) => void keys.push(call.key), undefined, 4000);
  log.close();
  assert.deepEqual(keys, times(16_000, (n) => n + 4000));
});
