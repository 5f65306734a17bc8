// The parts in this folder run in a realm of their own, so they use built-ins freely.
import { stringify } from "../platform.js";
import { beginRecord, bytes, end, flush, moveTo } from "../sink.js";

const { Buffer } = builtin("buffer"), { byteLength } = Buffer;
const writeText = Buffer.prototype.write.bind(Buffer.from(bytes.buffer));
const LAST_BYTE = RECORD_BYTES - 8;
/** In the order in which they make way. */
const DROPPABLE = ["lv", "ch", "y", "cf", "s", "w", "o"];

/** @param {Record<string, unknown>} more Added to the open record, as far as there is room. */
export function putKeys(more) {
  for (let dropped = 0;; more[DROPPABLE[dropped++]] = undefined) {
    const json = stringify(more);
    if (json === "{}") return;
    if (end + byteLength(json) > LAST_BYTE && dropped < DROPPABLE.length) continue;
    return moveTo(end + writeText("," + json.slice(1, -1), end));
  }
}

/** @type {(record: object) => boolean} False if it is too long to be written. */
export function writeRecord(record) {
  const json = stringify(record);
  if (byteLength(json) > LAST_BYTE) return false;
  if (!beginRecord()) return true;
  moveTo(writeText(json, 0) - 1);
  flush();
  return true;
}

/** @type {<T>(items: T[], recordOf: (some: T[]) => object) => void} In as many records as it takes. */
export function writeAll(items, recordOf) {
  if (writeRecord(recordOf(items)) || items.length < 2) return;
  writeAll(items.slice(0, items.length >> 1), recordOf);
  writeAll(items.slice(items.length >> 1), recordOf);
}

/** @type {(recordOf: (room: number) => object, room: number) => void} With less room until it fits. */
export function writeShortened(recordOf, room) {
  while (!writeRecord(recordOf(room)) && room > 1) room >>= 1;
}
