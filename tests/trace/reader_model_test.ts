// deno-lint-ignore-file no-explicit-any
// The reader against a model that holds everything in memory.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { ok } from "../support/call.ts";
import { exec, textOf, withTraceFile } from "./traces.ts";

const step = fc.record({
  action: fc.constantFrom(
    "in",
    "in",
    "in",
    "out",
    "out",
    "out",
    "exec",
    "junk",
    "unknown",
    "blank",
  ),
  pick: fc.nat(1000),
  fn: fc.constantFrom("add", "Add_all", "größe", 'say"so'),
  value: fc.constantFrom("1", "'É\n'", "[1, 2]", "😀", ""),
  spaced: fc.boolean(),
});
const steps = fc.array(step, { maxLength: 80, size: "max" });
const filters = fc.record({
  function: fc.constantFrom("ADD", "ß"),
  contains: fc.constantFrom("é", "1, 2", "error", "1", "error: [1", "ROR"),
  outcome: fc.constantFrom("result", "raised"),
  thread: fc.constantFrom("7.0", "7.1"),
  min_duration: fc.constant(0.5),
}, { requiredKeys: [] });

function simulate(script: any[]) {
  const lines: string[] = [], open: any[] = [], done: any[] = [];
  let malformed = 0;
  for (const [number, { action, pick, fn, value, spaced }] of script.entries()) {
    const write = (record: object) =>
      lines.push(
        spaced ? JSON.stringify(record, null, 2).replaceAll("\n", "") : JSON.stringify(record),
      );
    if (action === "in") {
      const call = { call_id: `é-${number}`, name: fn, args: value, thread: `7.${pick % 2}` };
      open.push(call);
      write({ p: "in", id: call.call_id, th: call.thread, fn, a: value, k: "" });
    } else if (action === "out" && open.length > 0) {
      const [call] = open.splice(pick % open.length, 1);
      const [key, outcome] = pick % 3 === 0 ? ["x", `Error: ${value}`] : ["r", value];
      const outcome_kind = key === "x" ? "raised" : "result";
      done.push({ ...call, index: done.length, outcome_kind, outcome, duration: pick / 1000 });
      write({ p: "out", id: call.call_id, fn: call.name, [key]: outcome, d: pick / 1000 });
    } else if (action === "junk") {
      lines.push(['{"p":"in","id":"', "[1]", "text"][pick % 3]);
      malformed++;
    } else if (action === "exec") write(exec());
    else if (action === "unknown") write({ p: "future", id: "é-0" });
    else lines.push(" ");
  }
  return { text: textOf(lines), open, done, malformed };
}

function matches(call: any, filter: any) {
  const has = (text: string, part = "") => text.toLowerCase().includes(part.toLowerCase());
  return has(call.name, filter.function) &&
    (has(call.args, filter.contains) || has(call.outcome, filter.contains)) &&
    call.outcome_kind === (filter.outcome ?? call.outcome_kind) &&
    call.thread === (filter.thread ?? call.thread) && call.duration >= (filter.min_duration ?? 0);
}

function like(models: any[], items: any[]) {
  return items.map((item) =>
    Object.fromEntries(Object.keys(models[0] ?? item).map((k) => [k, item[k]]))
  );
}

Deno.test("pages and statistics equal the model's, for any interleaving and filter", () =>
  fc.assert(
    fc.asyncProperty(steps, filters, fc.integer({ min: 1, max: 9 }), (script, filter, limit) => {
      const { text, open, done, malformed } = simulate(script);
      const expected = done.filter((call) => matches(call, filter));
      return withTraceFile(text, async (path) => {
        const records = [];
        let cursor;
        do {
          const page: any = await ok("read_trace", { path, ...filter, limit, cursor });
          assert.deepEqual(
            [page.calls_parsed, page.malformed, page.matched, page.in_flight_count],
            [done.length, malformed, expected.length, open.length],
          );
          assert.deepEqual(like(open, page.in_flight), open);
          records.push(...page.records);
          cursor = page.next_cursor;
        } while (cursor);
        assert.deepEqual(like(expected, records), expected);
        const stats = await ok("trace_stats", { path, ...filter });
        assert.equal(stats.total_calls, expected.length);
        for (const { name, count } of stats.by_function) {
          assert.equal(count, expected.filter((call) => call.name === name).length);
        }
      });
    }),
    { seed: 4, numRuns: 100 },
  ));

Deno.test("a trace read while it grows, cut at any byte, reads as if read afresh", () =>
  fc.assert(
    fc.asyncProperty(steps, fc.array(fc.nat(120), { maxLength: 6 }), (script, sizes) => {
      const bytes = new TextEncoder().encode(simulate(script).text);
      const read = async (path: string) => ({
        ...await ok("read_trace", { path, contains: "1" }),
        path: "",
      });
      return withTraceFile("", async (path) => {
        let length = 0;
        for (const size of [...sizes, bytes.length]) {
          Deno.writeFileSync(path, bytes.subarray(length, length += size), { append: true });
          assert.deepEqual(await read(path), await withTraceFile(bytes.subarray(0, length), read));
        }
      });
    }),
    { seed: 5, numRuns: 60 },
  ));
