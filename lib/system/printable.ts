// Controls, line separators, and the marks that make a terminal reorder text.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** The text on one line, with every character that could steer a terminal written as an escape. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character: string): string => {
    const code = character.charCodeAt(0);
    const digits = code.toString(16).padStart(2, "0");
    return SHORT_ESCAPES[character] ?? (code < 0x100 ? `\\x${digits}` : `\\u${digits}`);
  });
}
