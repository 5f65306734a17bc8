import type { Field, Line } from "./line.ts";

const [DOUBLE, SINGLE, COMMA, MINUS, DOT, ZERO] = [...`"',-.0`]
  .map((character) => character.charCodeAt(0));
const [OTHER, DIGIT, LETTER, OPENER, CLOSER, QUOTE] = [0, 1, 2, 3, 4, 5];
const CLASSES = new Uint8Array(256).map((_, byte) =>
  [/$^/, /\d/, /[A-Za-z_]/, /[([{]/, /[)\]}]/, /["']/]
    .findIndex((members) => members.test(String.fromCharCode(byte)))
).map((found) => found === 255 ? OTHER : found);

/**
 * A small hash of what the values in a field are like, whatever they hold: a negative number, a
 * zero, an empty list, a string, `None`, an `Order`.
 */
export function shapeOf(line: Line, field: Field): number {
  const { bytes } = line;
  const end = line.end(field);
  let shape = 0;
  let depth = 0;
  for (let at = line.start(field); at < end; at++) {
    const byte = bytes[at];
    const kind = CLASSES[byte];
    const isTop = depth <= 0;
    let feature = 0;
    if (kind === QUOTE) {
      const opened = at++;
      while (at < end && bytes[at] !== byte) at++;
      // In the record a double quote comes after a backslash.
      feature = at - opened <= (byte === DOUBLE ? 2 : 1) ? SINGLE : DOUBLE;
    } else if (kind === OPENER) {
      depth++;
      feature = CLASSES[bytes[at + 1]] === CLOSER ? byte + 128 : byte;
    } else if (kind === CLOSER) {
      depth--;
    } else if (kind === DIGIT && isTop) {
      feature = ZERO;
      for (
        ;
        CLASSES[bytes[at]] === DIGIT || CLASSES[bytes[at]] === LETTER || bytes[at] === DOT;
        at++
      ) {
        if (bytes[at] !== ZERO && bytes[at] !== DOT) feature = ZERO + 1;
      }
      at--;
    } else if (kind === LETTER || byte === MINUS || byte === COMMA) {
      feature = byte;
    }
    if (isTop && feature !== 0) shape = Math.imul(shape, 31) + feature & 0x3fffffff;
  }
  return shape;
}
