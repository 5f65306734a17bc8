// The records that the tool itself adds to a trace.
import { Buffer } from "node:buffer";
import { entryAt, removeTree } from "../system/files.ts";
import { headAndTail } from "../system/head_and_tail.ts";
import type { CommandOutcome } from "./run_command.ts";
import { LIMITS } from "../format/limits.ts";

/** Short of the limit by room for a line break on either side. */
const RECORD_BYTES = LIMITS.recordBytes - 3;

/** Whether a record is short enough for a trace. */
export function fitsInRecord(record: object): boolean {
  return Buffer.byteLength(JSON.stringify(record)) <= RECORD_BYTES;
}

/** Removes what a command left in a trace's place, if it could lead us to another file. */
export function reclaimTrace(path: string): void {
  const entry = entryAt(path);
  if (entry && (!entry.isFile || (entry.nlink ?? 1) > 1)) removeTree(path);
}

/** Appends records, on a fresh line even if a killed program tore the last one. */
export function appendRecords(path: string, records: object[]): "whole" | "torn" {
  const file = Deno.openSync(path, { read: true, append: true, create: true });
  const last = Uint8Array.of(0x0a);
  try {
    if (file.statSync().size) {
      file.seekSync(-1, Deno.SeekMode.End);
      file.readSync(last);
    }
  } finally {
    file.close();
  }
  const lines = records.map((record) => `${JSON.stringify(record)}\n`).join("");
  Deno.writeTextFileSync(path, (last[0] === 0x0a ? "" : "\n") + lines, { append: true });
  return last[0] === 0x0a ? "whole" : "torn";
}

/** The record that ends a run, with as much of the output as fits. */
export function execRecord(command: string[], outcome: CommandOutcome): object {
  const { returncode, signal, timed_out, cancelled, stdout, stderr, wasUnseen, lost } = outcome;
  for (let keep = RECORD_BYTES;; keep = Math.floor(keep * 0.8)) {
    const words = command.slice(0, Math.max(1, keep >> 3)).map((word) => headAndTail(word, keep));
    const record = {
      p: "exec",
      cmd: words.length < command.length ? [...words, "…"] : words,
      rc: returncode,
      out: stdout.text(keep),
      err: stderr.text(keep),
      ...(signal && { signal }),
      ...(timed_out && { timed_out }),
      ...(cancelled && { cancelled }),
      ...((wasUnseen || Math.max(stdout.length, stderr.length) > keep) && { cut: true }),
      ...(lost && { lost }),
    };
    if (fitsInRecord(record)) return record;
  }
}
