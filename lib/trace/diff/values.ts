import { hashText } from "../hash.ts";
import type { Field, Line } from "../line.ts";

/** What differs between two runs of one program without meaning anything, and what replaces it. */
const INCIDENTAL: [RegExp, string][] = [
  // A string that is a hexadecimal number is a value; anywhere else a long one is an address.
  [/(?<!["'\w])0x[\da-f]{6,}\b/gi, "0x"],
  [/(?<=[\w$;])@[\da-f]{5,8}(?![\w.])/g, "@"],
  [/#(PID|Reference|Port)<[\d.]+>/g, "#$1<>"],
];

/** Bytes without which none of those can occur; a backslash may hide one of the others. */
const SUSPECT = new Uint8Array(256);
for (const character of "@#\\") SUSPECT[character.charCodeAt(0)] = 1;
SUSPECT["x".charCodeAt(0)] = 2;

/** A hash of a field that is the same wherever the run put its objects. */
export function comparableHash(line: Line, field: Field, seed: number): number {
  const { bytes } = line;
  const end = line.end(field);
  for (let at = line.start(field); at < end; at++) {
    const suspect = SUSPECT[bytes[at]];
    if (suspect === 0 || (suspect === 2 && bytes[at - 1] !== 0x30)) continue;
    if (bytes[at] === 0x5c && bytes[++at] !== 0x75 && bytes[at] !== 0x2f) continue;
    const text = INCIDENTAL.reduce(
      (text, [pattern, replacement]) => text.replace(pattern, replacement),
      line.text(field),
    );
    return hashText(text, seed);
  }
  return line.hash(field, seed);
}
