import { hashText } from "../../scan/hash.ts";
import type { Field, Line } from "../../scan/line.ts";
import type { Span, Trace } from "../../index/trace.ts";

/** What differs between two runs of one program without meaning anything, and what replaces it. */
const ADDRESSES: [RegExp, string][] = [
  // A string that is a hexadecimal number is a value; anywhere else a long one is an address.
  [/(?<!["'\w])0x[\da-f]{6,}\b/gi, "0x"],
  [/(?<=[\w$;])@[\da-f]{5,8}(?![\w.])/g, "@"],
  [/#(PID|Reference|Port)<[\d.]+>/g, "#$1<>"],
];
const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?/g;
/** A time this long before the run's first call or after its last still came from the clock. */
const CLOCK_MARGIN_MS = 60_000;

/** Bytes of which each of those has one. After a digit, `x` and `:` count too. */
const [ALWAYS, AFTER_DIGIT] = [1, 2];
const SUSPECT = new Uint8Array(256).map((_, byte) => {
  const character = String.fromCharCode(byte);
  return "@#".includes(character) ? ALWAYS : "x:".includes(character) ? AFTER_DIGIT : 0;
});

/** Hashes the field of a line, after a seed. */
export type ValueHasher = (line: Line, field: Field, seed: number) => number;

/** A hasher that gives the same wherever the run put its objects, and whenever it ran. */
export async function comparableHasher(trace: Trace, span: Span): Promise<ValueHasher> {
  const run = { from: Infinity, to: -Infinity };
  await trace.eachCall(span, ({ started }) => {
    if (started < run.from) run.from = started;
    if (started > run.to) run.to = started;
  });
  const unlessNow = (time: string): string => {
    const ms = Date.parse(time);
    const isNow = ms >= run.from / 1000 - CLOCK_MARGIN_MS && ms <= run.to / 1000 + CLOCK_MARGIN_MS;
    return isNow ? "now" : time;
  };
  return (line, field, seed) => {
    if (!line.isRespelled && !isSuspect(line, field)) return line.hash(field, seed);
    const text = ADDRESSES.reduce(
      (text, [pattern, replacement]) => text.replace(pattern, replacement),
      line.text(field).replace(TIME, unlessNow),
    );
    return text === "" ? seed : hashText(text, seed);
  };
}

/** Whether two texts that hash alike do so only because readings of the clock are ignored. */
export function differInTime(one: string, other: string): boolean {
  return String(one.match(TIME)) !== String(other.match(TIME));
}

function isSuspect(line: Line, field: Field): boolean {
  const { bytes } = line;
  for (let at = line.start(field), end = line.end(field); at < end; at++) {
    const suspect = SUSPECT[bytes[at]];
    if (suspect === 0) continue;
    if (suspect === ALWAYS || (bytes[at - 1] >= 0x30 && bytes[at - 1] <= 0x39)) return true;
  }
  return false;
}
