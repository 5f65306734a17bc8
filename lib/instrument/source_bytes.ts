import { Buffer, isUtf8 } from "node:buffer";
import { refusals } from "../refusal.ts";
import type { Source } from "./language.ts";

/** Parsing a dense file takes over a hundred times its size in memory. */
const MAX_SOURCE_BYTES = 10 * 2 ** 20;

/** No wrap that is meant to last gives more, so that whatever was wrapped can be unwrapped. */
export const MAX_WRAPPED_BYTES: number = 32 * 2 ** 20;

const UTF8_BOM = Buffer.from([0xef, 0xbb, 0xbf]);

/** A source's text, with what it takes to get the same bytes back. */
export interface DecodedSource extends Pick<Source, "text" | "encoding"> {
  bom: boolean;
}

/** Refuses a source that is past the size limit. */
export function checkSourceSize(size: number, most: number = MAX_SOURCE_BYTES): void {
  if (size > most) throw refusals.sourceTooLarge(size);
}

/** Whether a text could hold our edits. Every kind of mark spells this. */
export function mayBeWrapped(text: string): boolean {
  return /ouro/i.test(text);
}

/** Decodes so that no byte changes: Latin-1 maps any 8-bit encoding one to one. */
export function decodeSource(bytes: Uint8Array): DecodedSource {
  checkSourceSize(bytes.length, MAX_WRAPPED_BYTES);
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const head = buffer.toString("latin1", 0, 8192);
  if (/^(\xff\xfe|\xfe\xff|\0\0\xfe\xff)/.test(head)) throw refusals.wideSource();
  // A valid source may hold a NUL in a string; a binary has control characters all over.
  const controls = head.replace(/[^\0-\b\cN-\cZ]/g, "").length;
  if (head.includes("\0") && controls > Math.max(1, head.length / 200)) {
    throw refusals.binarySource();
  }
  const bom = UTF8_BOM.equals(buffer.subarray(0, 3));
  const encoding = isUtf8(buffer) ? "utf8" : "latin1";
  const text = buffer.toString(encoding, bom ? 3 : 0);
  if (bytes.length > MAX_SOURCE_BYTES && !mayBeWrapped(text)) checkSourceSize(bytes.length);
  return { text, encoding, bom };
}

/** The bytes of `text`, saved as `like` was. */
export function encodeSource(text: string, like: Omit<DecodedSource, "text">): Uint8Array {
  const body = Buffer.from(text, like.encoding);
  return like.bom ? Buffer.concat([UTF8_BOM, body]) : body;
}
