import assert from "node:assert/strict";
import * as fc from "fast-check";
import { namedArguments } from "../../lib/trace/index/arguments.ts";
import { Clock } from "../../lib/trace/scan/clock.ts";
import { Field, Line } from "../../lib/trace/scan/line.ts";
import { printable } from "../../lib/system/printable.ts";

const encoder = new TextEncoder();
const text = fc.oneof(fc.string(), fc.string({ unit: "binary", maxLength: 8 }));
const number = fc.oneof(fc.double({ noNaN: true }), fc.nat().map((n) => n / 1e6), fc.integer());
const nested = fc.oneof(fc.nat(), fc.array(fc.nat()), fc.dictionary(text, fc.array(text)));
const record = fc.record({
  p: fc.constantFrom("in", "out"),
  ...Object.fromEntries(
    Object.entries(Field).map(([key, field]) => [key, field < Field.al ? text : nested]),
  ),
  d: number,
  ci: fc.integer({ min: -1, max: 300 }),
  dep: fc.nat(9),
  late: fc.boolean(),
  skip: fc.boolean(),
}, { requiredKeys: ["p"] });

function stateOf(line: Line, next: number) {
  const { kind, duration, cpu, depth, late, skip } = line;
  if (kind !== "in" && kind !== "out") return { kind, next };
  const fields = Object.values(Field).filter((field) => line.has(field))
    .map((field) => [field, field < Field.al ? line.text(field) : JSON.parse(line.text(field))]);
  const hashes = [Field.id, Field.pa, Field.th].map((field) => line.hash(field));
  return { kind, next, duration, cpu, depth, late, skip, fields, hashes };
}

function assertSameBothWays(content: string) {
  const bytes = encoder.encode(content + "\n");
  const [scanned, parsed] = [new Line(), new Line()];
  assert.deepEqual(
    stateOf(scanned, scanned.read(bytes, 0)),
    stateOf(parsed, parsed.parse(bytes, 0)),
  );
}

Deno.test("a scanned record has the fields that JSON.parse finds", async () => {
  await fc.assert(
    fc.property(record, text, (fields: Record<string, unknown>, fn) => {
      const json = JSON.stringify({ ...fields, fn });
      const line = new Line();
      line.read(encoder.encode(json + "\n"), 0);
      assert.equal(line.kind, fields.p);
      for (const [key, field] of Object.entries(Field)) {
        const value = JSON.parse(json)[key];
        assert.equal(line.text(field), (field < Field.al ? value : JSON.stringify(value)) ?? "");
      }
      assert.equal(line.duration, JSON.parse(json).d ?? NaN);
      assertSameBothWays(json);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

Deno.test("scanning and parsing agree on damaged records", async () => {
  const insert = fc.constantFrom(
    ...'"\\,:{}[] \t\r\x00eE+-.01u/',
    "",
    '"id":"x",',
    "\\u0041",
    "null",
  );
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), insert), { minLength: 1, maxLength: 2 });
  const samples = fc.constantFrom(
    '{"p":"out","id":"a-1","fn":"f","r":"\\"x\\"\\n","d":0.000120}',
    '{"p": "in", "dep": 10, "ci": -1, "fn": "add", "late": true}',
    '{"p":"out","id":"1","xl":10,"skip":true,"cf":{"s.a":["\\"",""]},"y":{"n":0,"first":[]}}',
    '{"d":1.5e-7,"p":"out","id":"1"}',
    '{"d":-0.0,"ci":0,"p":"out","id":""}',
  );
  await fc.assert(
    fc.property(
      samples,
      edits,
      (sample, edits) =>
        assertSameBothWays(edits.reduce((line, [place, removed, added]) => {
          const at = place % line.length;
          return line.slice(0, at) + added + line.slice(at + removed);
        }, sample as string)),
    ),
    { seed: 2, numRuns: 20_000 },
  );
});

Deno.test("the clock agrees with Date.parse, within a minute and across minutes", async () => {
  const [clock, line] = [new Clock(), new Line()];
  await fc.assert(
    fc.property(fc.nat(130_000), fc.constantFrom("Z", "", "000Z", "+02:00"), (ms, ending) => {
      const t = new Date(Date.UTC(2026, 5, 1) + ms).toISOString().replace("Z", ending);
      line.read(encoder.encode(JSON.stringify({ p: "in", fn: "f", t }) + "\n"), 0);
      assert.equal(clock.read(line), Date.parse(t) * 1000);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

Deno.test("arguments get their parameters' names, and no name when the split is unsure", () => {
  const named = (args: string, params: string[], kwargs = "") =>
    namedArguments({ args, kwargs }, params);
  assert.deepEqual(named(`'a, \\'b', [1, {2: ")"}]`, ["s", "t"], "k=1"), [
    "s='a, \\'b'",
    't=[1, {2: ")"}]',
    "k=1",
  ]);
  assert.deepEqual(named("1, 2, 3", ["a", "*rest"]), ["a=1", "*rest=2, 3"]);
  const cut = `['${"x, ".repeat(70).slice(0, 197)}…`;
  assert.deepEqual(named(`${cut}, 7`, ["a", "b"]), [`a=${cut}`, "b=7"]);
  assert.deepEqual(named("1, 2, 3", ["a", "b"]), ["1", "2", "3"]);
});

Deno.test("recorded lengths split arguments whatever they hold, and when they were cut", () => {
  const named = (args: string, kwargs: string, lengths: number[]) =>
    namedArguments({ args, kwargs, lengths }, ["a", "b", "c"]);
  assert.deepEqual(named("/'/, /😀'/, 3", "k=(, j=2", [3, 4, 1, 3, 3]), [
    "a=/'/",
    "b=/😀'/",
    "c=3",
    "k=(",
    "j=2",
  ]);
  assert.deepEqual(named("/'/, 'a, …", "", [3, 50, 1]), ["a=/'/", "b='a, …"]);
});

Deno.test("printable leaves no control character, and leaves other text alone", () => {
  assert.equal(printable("é\x1b[2J\n\u009b\u202e😀"), "é\\x1b[2J\\n\\x9b\\u202e😀");
});
