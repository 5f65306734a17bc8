// The source of the functions that ran, so that a trace can be read without its project.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import type { TraceRecord } from "../format/records.ts";
import { shortHash } from "../instrument/text.ts";
import { fitsInRecord } from "../process/trace_log.ts";
import { clip } from "../system/phrases.ts";
import { textOf } from "../system/surroundings.ts";
import type { Prepared, PreparedFunction } from "./ledger.ts";
import type { Scratch } from "./scratch.ts";

const LINE_CHARACTERS = 300, OPENING_BYTES = 64;
const DEFINITION = /\{"p":"fn","f":"([^"]+)"/g;

/** Where a source's plain text is kept, out of a command's reach. */
export function plainTextPath({ top }: Scratch, label: string): string {
  return join(top, "plain", shortHash(label, 8) + shortHash(`/${label}`, 8));
}

/** The functions that have an `fn` record past an offset of the trace. */
export async function refsDefined(trace: string, start: number): Promise<Set<string>> {
  const refs = new Set<string>();
  let held = "";
  for await (const chunk of createReadStream(trace, { start, highWaterMark: 1 << 20 })) {
    const text = held + chunk.toString("latin1");
    for (const [, ref] of text.matchAll(DEFINITION)) refs.add(ref);
    held = text.slice(-OPENING_BYTES);
  }
  return refs;
}

function recordsOf(fn: PreparedFunction, from: number, text: string[]): TraceRecord<"source">[] {
  const statements = (fn.statementLines ?? []).filter((at) =>
    from <= at && at < from + text.length
  );
  const record = { p: "source" as const, f: fn.ref, from, text, statements };
  if (text.length < 2 || fitsInRecord(record)) return [record];
  const half = text.length >> 1;
  return [
    ...recordsOf(fn, from, text.slice(0, half)),
    ...recordsOf(fn, from + half, text.slice(half)),
  ];
}

/** The trace's `source` records for the functions in `refs`. */
export function sourceRecords(
  scratch: Scratch,
  sources: Map<string, Prepared>,
  refs: Set<string>,
): object[] {
  return [...sources].flatMap(([label, { functions }]) => {
    const entered = functions.filter(({ ref }) => refs.has(ref));
    const plain = entered.length ? textOf(plainTextPath(scratch, label)) : "";
    const lines = plain.split(/\r?\n/).map((line) => clip(line, LINE_CHARACTERS));
    return entered.flatMap((fn) => recordsOf(fn, fn.line, lines.slice(fn.line - 1, fn.lastLine)));
  });
}
