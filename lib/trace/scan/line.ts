import { hashRange } from "./hash.ts";
import { isDigit, PLAIN, skipEscape, skipValue, spells, UNUSUAL } from "./json.ts";

/**
 * The fields of `in` and `out`. Those before `a` are compared by their bytes, and those from `al`
 * on are not strings: their text is JSON.
 */
export const Field = {
  id: 0,
  pa: 1,
  th: 2,
  fn: 3,
  f: 4,
  t: 5,
  te: 6,
  a: 7,
  k: 8,
  r: 9,
  x: 10,
  e: 11,
  s: 12,
  al: 13,
  o: 14,
  w: 15,
  ch: 16,
  cf: 17,
  y: 18,
  lv: 19,
  cl: 20,
  cs: 21,
  xl: 22,
  ro: 23,
} as const;

/** One of {@link Field}. */
export type Field = typeof Field[keyof typeof Field];

/** A record as `JSON.parse` gives it. */
export type Parsed = Record<string, unknown>;

/** Ends a line. */
export const NEWLINE = 0x0a;

const [SPACE, QUOTE, COMMA, MINUS, DOT, ZERO, COLON] = [0x20, 0x22, 0x2c, 0x2d, 0x2e, 0x30, 0x3a];
const [RETURN, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [0x0d, 0x5c, 0x7b, 0x7d];
const [PHASE, DURATION, CPU, DEPTH, LATE, SKIP] = [24, 25, 26, 27, 28, 29];
const POWERS_OF_TEN = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));
const decoder = new TextDecoder();
const valueDecoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();
const [IN, OUT] = ['"in"', '"out'].map((word) =>
  new DataView(encoder.encode(word).buffer).getInt32(0, true)
);

/** What each key of one or two letters holds, by its bytes. */
const SHORT_KEYS = new Int8Array(1 << 16).fill(UNUSUAL);
for (const [key, slot] of Object.entries({ ...Field, p: PHASE, d: DURATION, ci: CPU })) {
  SHORT_KEYS[key.charCodeAt(0) << 8 | (key + '"').charCodeAt(1)] = slot;
}

/**
 * One line of a trace, read in place: a field is a range of bytes until its text is asked for.
 * A flat `in` or `out` is scanned directly. Any other line goes through `JSON.parse`, and if it
 * is an `in` or `out` after all it is respelled and scanned, so both ways end in the same state.
 */
export class Line {
  kind: "in" | "out" | "other" | "blank" | "malformed" = "blank";
  /** The record, when `kind` is `other`. */
  other: Parsed = {};
  /** The bytes that the fields' ranges refer to. */
  bytes: Uint8Array = new Uint8Array();
  view: DataView = new DataView(this.bytes.buffer);
  /** `d`, or NaN. */
  duration: number = NaN;
  /** `ci`, or -1. */
  cpu: number = -1;
  /** `dep` of the earlier tool's id-less entries, or -1. */
  depth: number = -1;
  late: boolean = false;
  skip: boolean = false;
  /** Its values may not stand in the file as they read: it was parsed, or has a rare escape. */
  isRespelled: boolean = false;
  #present = 0;
  #escaped = 0;
  #number = 0;
  readonly #ranges = new Int32Array(PHASE * 2);

  /** Reads the line at `start`, which must end in a newline, and returns where the next begins. */
  read(bytes: Uint8Array, start: number): number {
    const next = this.#scan(bytes, start, false);
    return next === UNUSUAL ? this.parse(bytes, start) : next;
  }

  /** As {@link read}, always by `JSON.parse`. */
  parse(bytes: Uint8Array, start: number): number {
    const end = bytes.indexOf(NEWLINE, start);
    const text = decoder.decode(bytes.subarray(start, end)).trim();
    const record = parseRecord(text);
    this.#present = 0;
    if (record === undefined) {
      this.kind = text === "" ? "blank" : "malformed";
    } else if (record.p !== "in" && record.p !== "out") {
      this.kind = "other";
      this.other = record;
    } else if (this.#scan(encoder.encode(respell(record)), 0, true) === UNUSUAL) {
      this.kind = "malformed";
    }
    return end + 1;
  }

  has(field: Field): boolean {
    return (this.#present & 1 << field) !== 0;
  }

  /** Whether it has any of the fields whose bits are set. */
  hasAny(fields: number): boolean {
    return (this.#present & fields) !== 0;
  }

  /** Whether the field's bytes hold a JSON escape. */
  isEscaped(field: Field): boolean {
    return (this.#escaped & 1 << field) !== 0;
  }

  start(field: Field): number {
    return this.has(field) ? this.#ranges[field * 2] : 0;
  }

  end(field: Field): number {
    return this.has(field) ? this.#ranges[field * 2 + 1] : 0;
  }

  /** The hash of a field; the seed if it is absent or empty. */
  hash(field: Field, seed: number = 0): number {
    if (!this.has(field)) return seed;
    const start = this.#ranges[field * 2], end = this.#ranges[field * 2 + 1];
    return start === end ? seed : hashRange(this.view, start, end, seed);
  }

  /** The text of a field; empty if it is absent. */
  text(field: Field): string {
    const start = this.start(field);
    const end = this.end(field);
    if (start === end) return "";
    const text = valueDecoder.decode(this.bytes.subarray(start, end));
    return this.isEscaped(field) ? JSON.parse(`"${text}"`) : text;
  }

  #scan(bytes: Uint8Array, start: number, respelled: boolean): number {
    if (bytes[start] !== OPEN_BRACE) return UNUSUAL;
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    const ranges = this.#ranges, view = this.view, lastWord = bytes.length - 4;
    let at = start + 1;
    let present = 0;
    let escaped = 0;
    this.duration = NaN;
    this.cpu = this.depth = -1;
    this.isRespelled = respelled;
    for (;;) {
      if (bytes[at] !== QUOTE) return UNUSUAL;
      let slot = SHORT_KEYS[bytes[at + 1] << 8 | bytes[at + 2]];
      if (slot !== UNUSUAL) at += bytes[at + 2] === QUOTE ? 2 : 3;
      else if (spells(bytes, at + 1, "late")) [slot, at] = [LATE, at + 5];
      else if (spells(bytes, at + 1, "skip")) [slot, at] = [SKIP, at + 5];
      else if (spells(bytes, at + 1, "dep")) [slot, at] = [DEPTH, at + 4];
      else return UNUSUAL;
      if (bytes[at] !== QUOTE || bytes[at + 1] !== COLON || present & 1 << slot) return UNUSUAL;
      present |= 1 << slot;
      at += bytes[at + 2] === SPACE ? 3 : 2;

      if (slot < Field.al) {
        if (bytes[at++] !== QUOTE) return UNUSUAL;
        ranges[slot * 2] = at;
        for (;;) {
          // Four bytes at a time: the lowest that is a quote, a backslash or a control gets its top bit set.
          for (; at <= lastWord; at += 4) {
            const word = view.getInt32(at, true);
            const stops = ((word ^ 0x22222222) - 0x01010101 | (word ^ 0x5c5c5c5c) - 0x01010101 |
              word - 0x20202020) & ~word & 0x80808080;
            if (stops === 0) continue;
            at += 31 - Math.clz32(stops & -stops) >> 3;
            break;
          }
          if (at > lastWord) { while (PLAIN[bytes[at]] === 1) at++; }
          if (bytes[at] === QUOTE) break;
          // A field that is compared by its bytes must have one spelling.
          if (bytes[at] !== BACKSLASH || (slot < Field.a && !respelled)) return UNUSUAL;
          escaped |= 1 << slot;
          if (bytes[at + 1] === 0x75 || bytes[at + 1] === 0x2f) this.isRespelled = true;
          if ((at = skipEscape(bytes, at)) === UNUSUAL) return UNUSUAL;
        }
        ranges[slot * 2 + 1] = at++;
      } else if (slot < PHASE) {
        ranges[slot * 2] = at;
        if ((at = skipValue(bytes, at)) === UNUSUAL) return UNUSUAL;
        ranges[slot * 2 + 1] = at;
      } else if (slot === PHASE) {
        const word = at < lastWord ? view.getInt32(at, true) : 0;
        if (word !== IN && (word !== OUT || bytes[++at + 3] !== QUOTE)) return UNUSUAL;
        this.kind = word === IN ? "in" : "out";
        at += 4;
      } else if (slot >= LATE) {
        if (!spells(bytes, at, "true")) return UNUSUAL;
        at += 4;
      } else {
        if ((at = this.#scanNumber(bytes, at)) === UNUSUAL) return UNUSUAL;
        if (slot === DURATION) this.duration = this.#number;
        else if (slot === CPU) this.cpu = asIndex(this.#number);
        else this.depth = asIndex(this.#number);
      }

      if (bytes[at] === CLOSE_BRACE) break;
      if (bytes[at] !== COMMA) return UNUSUAL;
      at += bytes[at + 1] === SPACE ? 2 : 1;
    }
    at += bytes[at + 1] === RETURN ? 2 : 1;
    const named = present & (1 << Field.id | 1 << Field.fn);
    if (bytes[at] !== NEWLINE || !(present & 1 << PHASE) || !named) return UNUSUAL;
    this.late = (present & 1 << LATE) !== 0;
    this.skip = (present & 1 << SKIP) !== 0;
    this.#present = present;
    this.#escaped = escaped;
    return at + 1;
  }

  #scanNumber(bytes: Uint8Array, start: number): number {
    const first = bytes[start] === MINUS ? start + 1 : start;
    let at = first;
    let digits = 0;
    while (isDigit(bytes[at])) digits = digits * 10 + (bytes[at++] - ZERO);
    if (at === first || (bytes[first] === ZERO && at > first + 1)) return UNUSUAL;
    let decimals = 0;
    if (bytes[at] === DOT) {
      for (at++; isDigit(bytes[at]); decimals++) digits = digits * 10 + (bytes[at++] - ZERO);
      if (decimals === 0) return UNUSUAL;
    }
    // Up to 15 digits, one division rounds as a full conversion does.
    if (at - first <= 15 && (bytes[at] | 0x20) !== 0x65) {
      this.#number = (first === start ? digits : 0 - digits) / POWERS_OF_TEN[decimals];
      return at;
    }
    if ((bytes[at] | 0x20) === 0x65) {
      at += isDigit(bytes[at + 1]) || bytes[at + 1] === NEWLINE ? 1 : 2;
      while (isDigit(bytes[at])) at++;
    }
    let text = "";
    for (let next = start; next < at; next++) text += String.fromCharCode(bytes[next]);
    this.#number = Number(text) + 0;
    return Number.isFinite(this.#number) && isDigit(bytes[at - 1]) ? at : UNUSUAL;
  }
}

/** The text as a JSON object with a `p`, if it is one. */
export function parseRecord(text: string): Parsed | undefined {
  // Throwing is slow, and a file that is no trace would throw on every line.
  if (!text.startsWith("{") || !text.endsWith("}")) return undefined;
  try {
    const record: Parsed = JSON.parse(text);
    return "p" in record ? record : undefined;
  } catch {
    return undefined;
  }
}

/** A value of a record as text, whatever type its writer gave it. */
export function asText(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    return "…"; // Nested deeper than the stack allows.
  }
}

function respell(record: Parsed): string {
  const flat: Parsed = { p: record.p };
  for (const [key, field] of Object.entries(Field)) {
    const value = record[key];
    if (value === undefined || (value === null && key !== "r")) continue;
    if (field < Field.al) flat[key] = asText(value);
    else if (isScannable(value)) flat[key] = value;
  }
  for (const key of ["d", "ci", "dep"]) {
    const value = Number(asText(record[key]) || NaN);
    if (Number.isFinite(value)) flat[key] = value;
  }
  for (const key of ["late", "skip"]) if (record[key] === true) flat[key] = true;
  return JSON.stringify(flat) + "\n";
}

function isScannable(value: unknown): boolean {
  const bytes = encoder.encode(asText(value));
  return typeof value === "string" || skipValue(bytes, 0) === bytes.length;
}

function asIndex(value: number): number {
  return Number.isInteger(value) && value >= 0 && value < 2 ** 20 ? value : -1;
}
