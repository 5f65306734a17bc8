// A source that is not UTF-8 arrives as one character a byte. Python reads it in the encoding that
// its `# coding:` line declares, which matters for names, and where a character's second byte is
// that of a backslash.
import { Buffer } from "node:buffer";
import type { Source } from "../../../instrument/language.ts";

type Encoded = Pick<Source, "text" | "encoding">;

const DECLARATION = /^(?:.*\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/;
/** Python's names for what `TextDecoder` knows by another. */
const LABELS: Record<string, string> = {
  cp932: "sjis",
  cp936: "gbk",
  cp949: "euc-kr",
  cp950: "big5",
};

function declaredDecoder({ text, encoding }: Encoded): TextDecoder | undefined {
  const name = encoding === "latin1" && DECLARATION.exec(text.slice(0, 1000))?.[1].toLowerCase();
  if (!name) return undefined;
  try {
    return new TextDecoder(LABELS[name] ?? name.replaceAll("_", "-"));
  } catch {
    return undefined;
  }
}

/** The text with a letter for each byte of a character beyond ASCII, if it declares an encoding. */
export function withLegacyTextMasked(source: Encoded): string {
  const decoder = declaredDecoder(source);
  if (!decoder) return source.text;
  const masked = (byte: string): string => {
    const read = decoder.decode(Uint8Array.of(byte.charCodeAt(0)), { stream: true });
    return byte < "\x80" && read.endsWith(byte) ? byte : "x";
  };
  return source.text.replace(/[\x80-\xff].*\s?/g, (rest) => [...rest].map(masked).join(""));
}

/** Whether some of a text's backslashes are the second byte of a character. */
export function hasFalseBackslashes(text: string): boolean {
  const masked = withLegacyTextMasked({ text, encoding: "latin1" });
  return masked !== text && masked.split("\\").length < text.split("\\").length;
}

/** Turns a name in the source's text into the name that Python reads there. */
export function nameDecoder(source: Encoded): (name: string) => string {
  const decoder = declaredDecoder(source);
  return (name) => decoder?.decode(Buffer.from(name, "latin1")) ?? name;
}
