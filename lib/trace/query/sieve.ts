import type { Call } from "../index/call.ts";
import { readAt } from "../scan/file.ts";
import { NEWLINE } from "../scan/line.ts";
import { pause } from "../scan/pause.ts";
import type { Trace } from "../index/trace.ts";

const CHUNK_BYTES = 1 << 18;
/** One bit stands for the lines that begin in so many bytes. */
const CELL_BYTES = 64;
const [SHORTEST_WORD, LONGEST_WORD] = [3, 64];
/** Printable ASCII that is written as it is, and that joining arguments does not add. */
const LITERAL = /(?:(?!["\\/,=])[ -~])+/g;
const LOWER = new Uint8Array(256).map((_, byte) => byte >= 65 && byte <= 90 ? byte + 32 : byte);

/**
 * A quick test that passes every call whose values could hold one of the texts, and few others.
 * It searches the raw bytes for a word of theirs, which is far cheaper than reading every value.
 */
export async function sieveFor(
  trace: Trace,
  texts: string[],
): Promise<((call: Call) => boolean) | undefined> {
  const word = texts.flatMap(wordsOf).reduce(
    (best, one) => one.length > best.length ? one : best,
    "",
  );
  if (word.length < SHORTEST_WORD) return undefined;
  const needle = new TextEncoder().encode(word.slice(0, LONGEST_WORD).toLowerCase());
  const steps = LOWER.map((byte) => needle.length - 1 - needle.subarray(0, -1).lastIndexOf(byte));
  const size = trace.index.consumed;
  const marks = new Uint8Array(Math.ceil(size / CELL_BYTES / 8) + 1);
  const chunk = new Uint8Array(CHUNK_BYTES + LONGEST_WORD);
  let lineStart = 0;
  for (let offset = 0; offset < size; offset += CHUNK_BYTES) {
    const bytes = chunk.subarray(
      0,
      readAt(trace.lines.file, chunk.subarray(0, size - offset), offset),
    );
    const startOfLine = (at: number): number => {
      const newline = bytes.lastIndexOf(NEWLINE, at);
      return newline < 0 ? lineStart : offset + newline + 1;
    };
    search(bytes, needle, steps, (at) => {
      const cell = startOfLine(at) / CELL_BYTES >>> 0;
      marks[cell >>> 3] |= 1 << (cell & 7);
    });
    lineStart = startOfLine(CHUNK_BYTES - 1);
    await pause(trace.signal);
  }
  const isMarked = (offset: number): boolean => {
    const cell = offset / CELL_BYTES >>> 0;
    return (marks[cell >>> 3] & 1 << (cell & 7)) !== 0;
  };
  return (call) => call.isRespelled || isMarked(call.entry) || isMarked(call.exit);
}

/** Parts of a text that a matching record must hold byte for byte, but for case. */
function wordsOf(text: string): string[] {
  // In `name=value` the name need not be in the record, so only what follows the sign is sure.
  const sure = text.includes("=")
    ? text.split("=").slice(1).map((rest) => rest.split(",")[0])
    : [text];
  return sure.flatMap((part) => part.match(LITERAL) ?? []).map((word) => word.trim());
}

/** Horspool's search, ignoring case. It reports at most one place a line. */
function search(
  bytes: Uint8Array,
  needle: Uint8Array,
  steps: Uint8Array,
  found: (at: number) => void,
): void {
  const last = needle.length - 1;
  const final = needle[last];
  for (let at = last; at < bytes.length;) {
    const byte = bytes[at];
    if (LOWER[byte] === final) {
      let back = 1;
      while (back <= last && LOWER[bytes[at - back]] === needle[last - back]) back++;
      if (back > last) {
        found(at - last);
        at = bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
        at += last;
        continue;
      }
    }
    at += steps[byte];
  }
}
