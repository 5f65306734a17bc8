// However a file is divided, and by however many threads it is read, its index is the same.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { Call } from "../../lib/trace/index/call.ts";
import type { Division } from "../../lib/trace/index/chunk_pool.ts";
import { Trace } from "../../lib/trace/index/trace.ts";
import { TraceIndex } from "../../lib/trace/index/trace_index.ts";
import { hashText } from "../../lib/trace/scan/hash.ts";
import { additions, exec, recordsOf, testOf, textOf, times, withTraceFile } from "./traces.ts";

async function indexOf(path: string, division: Division, pathForWorkers = path) {
  using file = Deno.openSync(path);
  const index = new TraceIndex(true);
  await index.extend({ file, path: pathForWorkers }, file.statSync().size, undefined, division);
  const trace = new Trace(path, index, file, undefined);
  const calls: (string | number | boolean | undefined)[][] = [];
  await trace.eachCall(trace.span(), (call: Call) => {
    const { entry, exit, key, parent, outcome, duration, values, shapes, hasFailed, cpu } = call;
    const [{ name }, test] = [trace.definitionOf(call), trace.testOf(call)?.name];
    calls.push([
      entry,
      exit,
      call.index,
      key,
      parent,
      outcome,
      duration,
      values,
      shapes,
      hasFailed,
      cpu,
      name,
      test,
    ]);
  });
  index.close();
  const { consumed, lines, malformed, lastLine, withoutId, withoutEntry, runs } = index;
  return {
    calls: calls.sort((one, other) => Number(one[0]) - Number(other[0])),
    counts: [consumed, lines, malformed, lastLine, withoutId, withoutEntry],
    firstMalformed: malformed && index.firstMalformedLine,
    runs,
  };
}

Deno.test("any division of any records gives one index", () => {
  const id = fc.nat(6).map((n) => `p-${n}`), fn = fc.constantFrom("f", "g");
  const entry = (p: object) => ({ p: "in", a: "1", th: "1.1", ...p });
  const line = (f: string | undefined) =>
    fc.oneof(
      {
        weight: 4,
        arbitrary: fc.record({ id, fn, pa: id, te: fc.constant("t") }, {
          requiredKeys: ["id", "fn"],
        }).map((keys) => entry({ ...keys, f })),
      },
      {
        weight: 4,
        arbitrary: fc.record({ id, fn, r: fn, e: fn }, { requiredKeys: ["id", "fn"] }).map((
          keys,
        ) => ({ p: "out", d: 1, ...keys })),
      },
      fc.nat(2).map((dep) => entry({ fn: "h", dep })),
      fc.constantFrom<unknown>(
        exec(),
        "",
        "junk",
        { p: "test", id: "t", name: "t" },
        "x".repeat(9000),
      ),
    );
  const lines = fc.constantFrom("ref", undefined).chain((f) =>
    fc.array(line(f), { maxLength: 40, size: "max" })
  );
  return fc.assert(
    fc.asyncProperty(
      lines,
      fc.integer({ min: 20, max: 700 }),
      fc.nat(2),
      (records, chunkBytes, cut) => {
        const firstTest = records.findIndex((one) => (one as { p?: string }).p === "test");
        const text = textOf(
          records.filter((one, at) => one !== records[firstTest] || at === firstTest),
        );
        return withTraceFile(text.slice(0, text.length - cut), async (path) =>
          assert.deepEqual(
            await indexOf(path, { chunkBytes, workers: 0 }),
            await indexOf(path, { chunkBytes: 1 << 21, workers: 0 }),
          ));
      },
    ),
    { seed: 8, numRuns: 150 },
  );
});

Deno.test("workers give that index too, and this thread reads what they cannot", () =>
  withTraceFile(
    [...testOf("one", additions(30_000), "no"), exec(), ...recordsOf([{ fn: "hung" }])],
    async (path) => {
      const alone = await indexOf(path, { chunkBytes: 1 << 21, workers: 0 });
      assert.equal(alone.calls.length, 30_002);
      assert.deepEqual(await indexOf(path, { chunkBytes: 2000, workers: 2 }), alone);
      assert.deepEqual(
        await indexOf(path, { chunkBytes: 2000, workers: 1 }, `${path}.gone`),
        alone,
      );
    },
  ));

Deno.test("ids that differ in a few digits get different hashes, spread over their low bits", () => {
  const hashes = times(200_000, (n) => hashText(`k3j9x2a${n % 7}-${n}`));
  assert.equal(new Set(hashes).size, hashes.length);
  assert.ok(new Set(hashes.map((hash) => hash & 0xffff)).size > 62_000);
});
