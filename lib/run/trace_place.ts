// Where a run's trace goes.
import { createReadStream, createWriteStream } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { TRACE_NAME, TRACE_START } from "../format/limits.ts";
import { appendRecords } from "../process/trace_log.ts";
import { refusals } from "../refusal.ts";
import { startOf } from "../system/compiled.ts";
import { entryAt, ifPresent, isOutOfRoom, isWithin, removeTree } from "../system/files.ts";
import { newTraceFolder, noteLatestTrace, type Scratch } from "./scratch.ts";

/** A run's trace. A confined command never gets to write where an argument points. */
export interface TracePlace {
  /** What the command writes. */
  written: string;
  /** What the user reads afterwards. */
  kept: string;
  /** Ours, and the command may write in it. */
  folder?: string;
}

/** The trace that was named. The name rule keeps an argument from aiming a command's text elsewhere. */
export function chosenTrace(named: string, isConfined: boolean): string {
  const path = ifPresent(() => Deno.realPathSync(named)) ?? resolve(named);
  const isTraceName = /\.(info|jsonl)$/.test(path) && !entryAt(path)?.isSymlink;
  if (entryAt(path)?.isDirectory || (isConfined && !isTraceName)) {
    throw refusals.badTraceName(path);
  }
  if (entryAt(path)?.size && !TRACE_START.test(startOf(path, 64))) {
    throw refusals.tracePlaceTaken(path);
  }
  Deno.mkdirSync(dirname(path), { recursive: true });
  appendRecords(path, []);
  return path;
}

/** The place for a run that appends to `chosen`, or else starts a trace. */
export function placeTrace(
  scratch: Scratch,
  chosen: string | undefined,
  isConfined: boolean,
): TracePlace {
  if (chosen && isWithin(chosen, join(scratch.top, "traces"))) {
    return { written: chosen, kept: chosen, folder: dirname(chosen) };
  }
  if (chosen && !isConfined) return { written: chosen, kept: chosen };
  const folder = newTraceFolder(scratch), written = join(folder, TRACE_NAME);
  return { written, kept: chosen ?? written, folder };
}

/** Carries a finished run to where it is kept, if there is room, and tells where it is. */
export async function keepTrace(
  scratch: Scratch,
  { written, kept, folder }: TracePlace,
): Promise<string> {
  if (written === kept) return kept;
  try {
    await pipeline(createReadStream(written), createWriteStream(kept, { flags: "a" }));
  } catch (error) {
    if (isOutOfRoom(error)) return written;
    throw error;
  }
  removeTree(folder!);
  noteLatestTrace(scratch, kept);
  return kept;
}
