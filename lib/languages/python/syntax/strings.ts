// String literals, found without the grammar, for the texts that it misreads.

/** What can open a string literal. */
export const QUOTES: string[] = ['"""', "'''", '"', "'"];

const ENDS = new Map(QUOTES.map((quote) => [quote, new RegExp(String.raw`\\[^]|${quote}`, "g")]));

/** The offset after the string whose content begins at `start`. */
export function endOfString(text: string, start: number, quote: string): number {
  const ends = ENDS.get(quote)!;
  ends.lastIndex = start;
  for (let found; (found = ends.exec(text));) if (found[0] === quote) return ends.lastIndex;
  return text.length;
}

/** Tells whether an offset lies in a string literal. */
export function stringTest(text: string): (offset: number) => boolean {
  const inString = new Uint8Array(text.length);
  const opening = new RegExp(`#.*|(${QUOTES.join("|")})`, "g");
  for (let found; (found = opening.exec(text));) {
    if (!found[1]) continue;
    opening.lastIndex = endOfString(text, opening.lastIndex, found[1]);
    inString.fill(1, found.index, opening.lastIndex);
  }
  return (offset) => inString[offset] === 1;
}
