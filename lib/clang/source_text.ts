// clangd indexes the bytes on disk, but is sent an open file as Unicode. So that the two agree in
// any encoding, its columns count bytes.
import { Buffer, isUtf8 } from "node:buffer";

const BLOCK_COMMENT = String.raw`/\*(?:[^*]|\*(?!/))*\*/`;
const LITERAL = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;

/** A comment that ends its line, or else any other comment, a literal or a byte beyond ASCII. */
const TOKEN = new RegExp(
  String.raw`(//.*|${BLOCK_COMMENT}(?=[ \t]*$))|${BLOCK_COMMENT}|${LITERAL}|[\x80-\xff]`,
  "gm",
);

/** A file with one character for each byte. */
export function readByteText(path: string): string {
  return Buffer.from(Deno.readFileSync(path)).toString("latin1");
}

/** Byte text for a reader: UTF-8 if it can be, and otherwise Latin-1. */
export function readable(byteText: string): string {
  const bytes = Buffer.from(byteText, "latin1");
  return isUtf8(bytes) ? bytes.toString() : byteText;
}

/** Byte text as Unicode whose code, in UTF-8, is at the same columns. */
export function withSameColumns(byteText: string): string {
  const text = readable(byteText);
  if (text !== byteText) return text;
  return text.replace(
    TOKEN,
    (token, lastComment) => lastComment ?? token.replace(/[\x80-\xff]/g, "?"),
  );
}
