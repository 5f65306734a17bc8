import { refusals } from "../../refusal.ts";
import { Line, NEWLINE, type Parsed, parseRecord } from "./line.ts";

/** A longer line is counted as malformed without being held in memory. */
export const LONGEST_LINE = 8 << 20;

const WINDOW_BYTES = 1 << 16;
const WINDOWS = 32;
/** A window reaches this far into the next, so that any record that begins in it is whole. */
const OVERLAP = 4096;
const decoder = new TextDecoder();

/** Fills `into` from an offset, as far as the file goes, and returns the number of bytes read. */
export function readAt(file: Deno.FsFile, into: Uint8Array, offset: number): number {
  file.seekSync(offset, Deno.SeekMode.Start);
  let filled = 0;
  while (filled < into.length) {
    const count = file.readSync(into.subarray(filled));
    if (!count) break;
    filled += count;
  }
  return filled;
}

interface Window {
  start: number;
  /** A line that begins before this position is whole. */
  whole: number;
  used: number;
  bytes: Uint8Array;
}

/** Reads single lines of an open trace by their offset, through a few cached windows. */
export class Lines {
  readonly #line = new Line();
  readonly #windows: Window[] = [];
  #current: Window | undefined;
  #uses = 0;

  constructor(readonly file: Deno.FsFile) {}

  /** The line that begins at an offset. It is good until the next one is asked for. */
  at(offset: number): Line {
    const window = this.#windowOf(offset);
    if (offset - window.start < window.whole) this.#line.read(window.bytes, offset - window.start);
    else this.#line.read(this.#longLine(offset), 0);
    if (this.#line.kind === "malformed" || this.#line.kind === "blank") {
      throw refusals.traceRewritten();
    }
    return this.#line;
  }

  /** The record that begins at an offset, with all its keys. */
  recordAt(offset: number): Parsed {
    const { start, whole, bytes } = this.#windowOf(offset);
    const rest = offset - start < whole ? bytes.subarray(offset - start) : this.#longLine(offset);
    return parseRecord(decoder.decode(rest.subarray(0, rest.indexOf(NEWLINE))).trim()) ?? {};
  }

  #windowOf(offset: number): Window {
    const start = Math.floor(offset / WINDOW_BYTES) * WINDOW_BYTES;
    if (this.#current?.start === start) return this.#current;
    let window = this.#windows.find((held) => held.start === start);
    if (window === undefined) {
      if (this.#windows.length < WINDOWS) {
        window = { start, whole: 0, used: 0, bytes: new Uint8Array(WINDOW_BYTES + OVERLAP) };
        this.#windows.push(window);
      } else {
        window = this.#windows.reduce((oldest, held) => held.used < oldest.used ? held : oldest);
      }
      const filled = readAt(this.file, window.bytes, start);
      window.start = start;
      window.whole = window.bytes.subarray(0, filled).lastIndexOf(NEWLINE);
    }
    window.used = ++this.#uses;
    return this.#current = window;
  }

  #longLine(offset: number): Uint8Array {
    for (let size = WINDOW_BYTES;; size *= 2) {
      const bytes = new Uint8Array(size + 1);
      const filled = readAt(this.file, bytes.subarray(0, size), offset);
      bytes[filled] = NEWLINE;
      if (filled < size || size >= LONGEST_LINE || bytes.indexOf(NEWLINE) < filled) return bytes;
    }
  }
}
