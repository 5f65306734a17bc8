// Steps over JSON in place. Each function gives where its token ends, or UNUSUAL for anything
// that is better left to `JSON.parse`.

/** Not in the form that writers of traces use. */
export const UNUSUAL = -1;

const [SPACE, QUOTE, COMMA, ZERO, COLON, BACKSLASH] = [0x20, 0x22, 0x2c, 0x30, 0x3a, 0x5c];
const [OPEN_BRACKET, OPEN_BRACE] = [0x5b, 0x7b];
const DEEPEST = 3;
const ESCAPE_LETTERS = new Set(new TextEncoder().encode('"\\/bfnrt'));
const HEX_DIGITS = new Set(new TextEncoder().encode("0123456789abcdefABCDEF"));

/** 1 for the bytes that stand for themselves in a string. */
export const PLAIN: Uint8Array = new Uint8Array(256).map((_, byte) =>
  Number(byte >= SPACE && byte !== QUOTE && byte !== BACKSLASH)
);

/** Steps over the escape whose backslash is at `at`. */
export function skipEscape(bytes: Uint8Array, at: number): number {
  if (bytes[at + 1] === QUOTE || ESCAPE_LETTERS.has(bytes[at + 1])) return at + 2;
  if (bytes[at + 1] !== 0x75) return UNUSUAL;
  for (let digit = 2; digit < 6; digit++) if (!HEX_DIGITS.has(bytes[at + digit])) return UNUSUAL;
  return at + 6;
}

/** Steps over a string, a whole number, or an array or object of such, written without spaces. */
export function skipValue(bytes: Uint8Array, at: number, depth: number = 0): number {
  const first = bytes[at];
  if (first === QUOTE) return skipString(bytes, at);
  if (isDigit(first)) {
    if (first === ZERO) return at + 1;
    while (isDigit(bytes[at])) at++;
    return at;
  }
  if ((first !== OPEN_BRACKET && first !== OPEN_BRACE) || depth === DEEPEST) return UNUSUAL;
  const closer = first + 2;
  if (bytes[at + 1] === closer) return at + 2;
  do {
    if (first === OPEN_BRACE && bytes[at = skipString(bytes, at + 1)] !== COLON) return UNUSUAL;
    at = skipValue(bytes, at + 1, depth + 1);
  } while (bytes[at] === COMMA);
  return bytes[at] === closer ? at + 1 : UNUSUAL;
}

function skipString(bytes: Uint8Array, at: number): number {
  if (bytes[at++] !== QUOTE) return UNUSUAL;
  for (;;) {
    while (PLAIN[bytes[at]] === 1) at++;
    if (bytes[at] === QUOTE) return at + 1;
    if (bytes[at] !== BACKSLASH || (at = skipEscape(bytes, at)) === UNUSUAL) return UNUSUAL;
  }
}

/** Whether the bytes at `at` are this ASCII word. */
export function spells(bytes: Uint8Array, at: number, word: string): boolean {
  for (let i = 0; i < word.length; i++) if (bytes[at + i] !== word.charCodeAt(i)) return false;
  return true;
}

/** Whether a byte is one of 0 to 9. */
export function isDigit(byte: number): boolean {
  return byte >= ZERO && byte <= ZERO + 9;
}
