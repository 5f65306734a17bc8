import { Field, type Line } from "./line.ts";

/** Times below this many microseconds are `uptime+SEC.MS`, and do not compare with dates. */
export const LONGEST_UPTIME = 3e14;

const MINUTE_LENGTH = "2026-12-25T08:30:".length;
const ISO_TIME = /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:)(\d\d(?:\.\d+)?)(Z|[+-]\d\d:?\d\d)?$/;
const UPTIME = /^uptime\+(\d+(?:\.\d+)?)$/;

/** Reads entry times. It remembers the last minute, since nearly every entry shares it. */
export class Clock {
  /** Its first 16 bytes. */
  #minute = new Int32Array(4);
  #minuteStart = NaN;
  #isUtc = false;

  /** The line's `t` in microseconds, or NaN. */
  read(line: Line): number {
    const { bytes, view } = line;
    const start = line.start(Field.t);
    let end = line.end(Field.t);
    if (start === end) return NaN;
    const isUtc = bytes[end - 1] === 0x5a;
    if (isUtc) end--;
    const at = start + MINUTE_LENGTH;
    const isUsual = isUtc === this.#isUtc && bytes[at - 1] === 0x3a && bytes[at + 2] === 0x2e;
    if (!isUsual || end - at < 4 || end - at > 9) return this.#parse(line);
    for (let word = 0; word < 4; word++) {
      if (view.getInt32(start + word * 4) !== this.#minute[word]) return this.#parse(line);
    }
    let microseconds = 0;
    for (let place = 0; place < 9; place++) {
      if (place === 2) continue;
      const digit = at + place < end ? bytes[at + place] - 0x30 : 0;
      if (digit < 0 || digit > 9) return this.#parse(line);
      microseconds = microseconds * 10 + digit;
    }
    return this.#minuteStart + microseconds;
  }

  #parse(line: Line): number {
    const text = line.text(Field.t);
    const [, minute, seconds, zone = ""] = ISO_TIME.exec(text) ?? [];
    if (minute === undefined) return Math.round(Number(UPTIME.exec(text)?.[1]) * 1e6);
    const minuteStart = Date.parse(`${minute.replace(" ", "T")}00${zone}`) * 1000;
    if (zone.length <= 1) {
      const start = line.start(Field.t);
      this.#minute = this.#minute.map((_, word) => line.view.getInt32(start + word * 4));
      this.#minuteStart = minuteStart;
      this.#isUtc = zone === "Z";
    }
    return minuteStart + Math.round(Number(seconds) * 1e6);
  }
}
