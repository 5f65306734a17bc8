// deno-lint-ignore-file no-explicit-any
// Reads a trace without the product's reader, so that each checks the other.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { recordSchema } from "../../lib/format/records.ts";
import { ifPresent } from "../../lib/system/files.ts";

const SCHEMA = recordSchema();

/** Every record of a trace. Each must be valid UTF-8 JSON of under 4,096 bytes. */
export function readRecords(path: string): any[] {
  const bytes = ifPresent(() => Deno.readFileSync(path)) ?? new Uint8Array();
  const lines = new TextDecoder("utf-8", { fatal: true }).decode(bytes).split("\n");
  assert.equal(lines.pop(), "", "the last record is torn");
  return lines.map((line) => {
    assert.ok(Buffer.byteLength(line) < 4095, `a record of ${Buffer.byteLength(line)} bytes`);
    const record = JSON.parse(line), { error } = SCHEMA.safeParse(record);
    assert.ok(!error, `${line} is not of the format: ${error?.message}`);
    return record;
  });
}

/** The last part of a qualified name. */
export function shortName(qualified: string) {
  return qualified.replace(/\/\d+$/, "").split(/\.|::/).at(-1)!;
}

/**
 * Each entry merged with its completion and its `fn` record, plus `name` and `parent` (short names)
 * `inFlight` and `steps` (its `line` records). Asserts that the trace is well formed.
 */
export function readCalls(path: string): any[] {
  const functions = new Map(), calls = new Map();
  for (const record of readRecords(path)) {
    const shown = JSON.stringify(record);
    if (record.p === "fn") functions.set(record.f, record);
    if (record.p === "in") {
      for (const key of ["t", "id", "th", "fn", "a", "k"]) {
        assert.ok(key in record, `${key}? ${shown}`);
      }
      assert.match(record.t, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/);
      assert.ok(!calls.has(record.id), `id used twice: ${shown}`);
      assert.ok(functions.has(record.f), `no fn record before ${shown}`);
      assert.ok(!record.pa || calls.has(record.pa), `no parent before ${shown}`);
      const { file, line, params } = functions.get(record.f);
      const name = shortName(record.fn), parent = calls.get(record.pa)?.name ?? "";
      calls.set(record.id, {
        ...record,
        file,
        line,
        params,
        name,
        parent,
        inFlight: true,
        steps: [],
      });
    }
    if (record.p === "line") calls.get(record.id).steps.push(record);
    if (record.p === "out") {
      assert.ok(calls.get(record.id)?.inFlight, `no open entry for ${shown}`);
      assert.ok("r" in record !== "x" in record && record.d >= 0, `bad completion: ${shown}`);
      Object.assign(calls.get(record.id), record, {
        inFlight: false,
        entryWatch: calls.get(record.id).w,
      });
    }
  }
  return [...calls.values()];
}
