import { type Call, OUTCOMES } from "../../index/call.ts";
import type { Span, Trace } from "../../index/trace.ts";
import { withoutAddresses } from "../../index/unread.ts";
import { hashBytes, hashText } from "../../scan/hash.ts";
import { Field, type Line } from "../../scan/line.ts";

const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?/g;
/** A time this long before the run's first call or after its last still came from the clock. */
const CLOCK_MARGIN_MS = 60_000;

const [FIELDS_ONLY, WITH_WHOLES] = [[Field.cf, Field.y], [Field.cf, Field.y, Field.ch]];

/** Bytes of which each address or time has one. After a digit, `x` and `:` count too. */
const [ALWAYS, AFTER_DIGIT] = [1, 2];
const SUSPECT = new Uint8Array(256).map((_, byte) => {
  const character = String.fromCharCode(byte);
  return "@#".includes(character) ? ALWAYS : "x:".includes(character) ? AFTER_DIGIT : 0;
});

/** Hashes the values of a span's calls alike wherever the run put its objects, and whenever it ran. */
export class ValueHasher {
  /** Whether any call records a receiver, a change or a yield. */
  hasState: boolean = false;
  #from = Infinity;
  #to = -Infinity;

  private constructor(readonly trace: Trace) {}

  static async of(trace: Trace, span: Span): Promise<ValueHasher> {
    const hasher = new ValueHasher(trace);
    await trace.eachCall(span, ({ started, hasState }) => {
      if (started < hasher.#from) hasher.#from = started;
      if (started > hasher.#to) hasher.#to = started;
      hasher.hasState ||= hasState;
    });
    return hasher;
  }

  /** What a call was given. */
  input(call: Call, seed: number, withReceiver: boolean): number {
    const line = this.trace.lines.at(call.entry);
    const hash = this.#hash(line, Field.k, this.#hash(line, Field.a, seed));
    return withReceiver && line.has(Field.s) ? this.#hash(line, Field.s, hash) : hash;
  }

  /** What came of it. With `wholes`, a changed object counts whole, and not only its changed fields. */
  output(call: Call, seed: number, withChanges: boolean, wholes: boolean): number {
    let hash = seed + OUTCOMES.indexOf(call.outcome);
    if (call.exit < 0) return hash;
    const line = this.trace.lines.at(call.exit);
    hash = this.#hash(line, call.outcome === "raised" ? Field.x : Field.r, hash);
    if (!withChanges || !call.hasState) return hash;
    for (const field of wholes || !line.has(Field.cf) ? WITH_WHOLES : FIELDS_ONLY) {
      if (line.has(field)) hash = this.#hash(line, field, hash);
    }
    return hash;
  }

  #hash(line: Line, field: Field, seed: number): number {
    if (!line.isRespelled && !isSuspect(line, field)) return line.hash(field, seed + 1);
    const text = withoutAddresses(
      line.text(field).replace(TIME, (time) => this.#isNow(Date.parse(time)) ? "now" : time),
    );
    if (field < Field.al) return text === "" ? seed + 1 : hashText(text, seed + 1);
    const bytes = new TextEncoder().encode(text);
    return hashBytes(bytes, 0, bytes.length, seed + 1);
  }

  #isNow(ms: number): boolean {
    return ms >= this.#from / 1000 - CLOCK_MARGIN_MS && ms <= this.#to / 1000 + CLOCK_MARGIN_MS;
  }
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
