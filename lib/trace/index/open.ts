import { refusals } from "../../refusal.ts";
import { readAt } from "../scan/file.ts";
import { hashBytes } from "../scan/hash.ts";
import { NEWLINE } from "../scan/line.ts";
import { explaining, locateTrace } from "./locate.ts";
import { Trace } from "./trace.ts";
import { TraceIndex } from "./trace_index.ts";

const KEPT_INDEXES = 3;
const SAMPLES = 16;
const SAMPLE_BYTES = 4096;
const READ_AHEAD_MS = 100;

/** The index of one path, kept between questions, and what its file was like. */
interface Kept {
  index: TraceIndex;
  info?: Deno.FileInfo;
  fingerprint: number;
  /** Settles when the last question that asked for it is answered. */
  idle: Promise<unknown>;
  users: number;
}

const kept = new Map<string, Kept>();

/** Runs `use` on a trace whose index is up to date. Questions about one file take turns. */
export function withTrace<T>(
  path: string,
  signal: AbortSignal | undefined,
  use: (trace: Trace) => Promise<T>,
  wantsSignatures: boolean = false,
): Promise<T> {
  return withTraces([path], signal, ([trace]) => use(trace), wantsSignatures);
}

/** As {@link withTrace}, for several traces at once. */
export async function withTraces<T>(
  given: string[],
  signal: AbortSignal | undefined,
  use: (traces: Trace[]) => Promise<T>,
  wantsSignatures: boolean = false,
): Promise<T> {
  const paths = given.map(locateTrace);
  const slots = new Map(paths.map((path) => [path, slotOf(path)]));
  const answer = Promise.all([...slots.values()].map((slot) => slot.idle)).then(async () => {
    const traces = new Map<string, Trace>();
    const files: Deno.FsFile[] = [];
    try {
      for (const [path, slot] of slots) {
        const file = explaining(path, () => Deno.openSync(path));
        files.push(file);
        await refresh(slot, file, path, signal, wantsSignatures);
        traces.set(path, new Trace(path, slot.index, file, signal));
      }
      return await use(paths.map((path) => traces.get(path)!));
    } finally {
      for (const file of files) file.close();
    }
  });
  for (const slot of slots.values()) {
    slot.users++;
    slot.idle = answer.catch(() => {});
  }
  try {
    return await answer;
  } finally {
    for (const slot of slots.values()) slot.users--;
    forgetOldest();
  }
}

/**
 * Does a run, and indexes its trace as it grows, so that little is left to read when it ends. The
 * file is opened once, before the command could put something else in its place.
 */
export async function readingAhead<Request extends { onStart?(trace: string): void }, T>(
  run: (request: Request) => Promise<T>,
  request: Request,
): Promise<T> {
  let stop = async (): Promise<void> => {};
  const onStart = (path: string): void => {
    request.onStart?.(path);
    const file = Deno.openSync(path), slot = slotOf(path);
    let reading: Promise<void> | undefined;
    const timer = setInterval(() => {
      if (reading) return;
      // A failure comes again, and is told, when the trace is read in earnest.
      slot.idle = reading = slot.idle.then(() => refresh(slot, file, path, undefined, true))
        .catch(() => {}).finally(() => reading = undefined);
    }, READ_AHEAD_MS);
    slot.users++;
    stop = async () => {
      clearInterval(timer);
      await reading;
      slot.users--;
      file.close();
    };
  };
  try {
    return await run({ ...request, onStart });
  } finally {
    await stop();
  }
}

function slotOf(path: string): Kept {
  const slot = kept.get(path) ??
    { index: new TraceIndex(), fingerprint: 0, idle: Promise.resolve(), users: 0 };
  kept.delete(path);
  kept.set(path, slot);
  return slot;
}

function forgetOldest(): void {
  for (const [path, slot] of kept) {
    if (kept.size <= KEPT_INDEXES) return;
    if (slot.users > 0) continue;
    slot.index.close();
    kept.delete(path);
  }
}

async function refresh(
  slot: Kept,
  file: Deno.FsFile,
  path: string,
  signal: AbortSignal | undefined,
  wantsSignatures: boolean,
): Promise<void> {
  const info = file.statSync();
  if (slot.info === undefined || !hasOnlyGrown(slot, slot.info, info, file)) {
    slot.index.close();
    slot.index = new TraceIndex(wantsSignatures);
  }
  slot.info = undefined;
  if (slot.index.consumed === 0) refuseOtherFormats(file, path);
  try {
    await slot.index.extend({ file, path }, info.size, signal);
  } finally {
    slot.info = info;
    slot.fingerprint = fingerprintOf(file, slot.index.consumed);
  }
}

function hasOnlyGrown(
  { index, fingerprint }: Kept,
  before: Deno.FileInfo,
  now: Deno.FileInfo,
  file: Deno.FsFile,
): boolean {
  if (now.ino !== before.ino || now.dev !== before.dev || now.size < before.size) return false;
  if (now.size === before.size && now.mtime?.getTime() !== before.mtime?.getTime()) return false;
  if (index.lastLine === "whole") {
    const next = Uint8Array.of(NEWLINE);
    readAt(file, next, index.consumed);
    if (next[0] !== NEWLINE) return false;
  }
  return fingerprintOf(file, index.consumed) === fingerprint;
}

/** A hash of evenly spaced samples of the first `length` bytes, both ends among them. */
function fingerprintOf(file: Deno.FsFile, length: number): number {
  const sample = new Uint8Array(Math.min(length, SAMPLE_BYTES));
  let hash = 0;
  for (let number = 0; number <= SAMPLES; number++) {
    const offset = Math.floor((length - sample.length) * number / SAMPLES);
    hash = hashBytes(sample, 0, readAt(file, sample, offset), hash);
  }
  return hash;
}

function refuseOtherFormats(file: Deno.FsFile, path: string): void {
  const head = new Uint8Array(2);
  readAt(file, head, 0);
  const mark = head[0] << 8 | head[1];
  if ([0xfffe, 0xfeff, 0x7b00, 0x007b].includes(mark)) throw refusals.wideTrace(path);
  if (mark === 0x1f8b) throw refusals.compressedTrace(path);
}
