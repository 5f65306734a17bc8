// The record being built, as UTF-8 bytes of JSON, and the file that it goes to.
import {
  codeAt,
  detach,
  fileBinding,
  inBase,
  limitSetting,
  slice,
  tag,
  tracePath,
} from "./platform.js";

const { openSync, writeSync, fstatSync, constants } = builtin("fs");
const getWord = detach(DataView.prototype.getInt32), setWord = detach(DataView.prototype.setInt32);
const Words = Int32Array, QUOTE = 34, BACKSLASH = 92, CUT = codeAt(CUT_MARKER, 0);
const maxBytes = limitSetting(MAX_BYTES_VARIABLE, TRACE_BYTES);

/** Text stops here, which leaves room for the keys that close a record. */
export const TEXT_END = RECORD_BYTES - 200;
export const bytes = new Uint8Array(RECORD_BYTES);
const byteView = new DataView(bytes.buffer);
export let end = 0;

/** @param {number} at */
export function moveTo(at) {
  end = at;
}

/** @param {number} code */
export function byte(code) {
  bytes[end++] = code;
}

/** @param {string} ascii JSON as it stands. */
export function raw(ascii) {
  let at = end;
  for (let index = 0; index < ascii.length; index++) bytes[at++] = codeAt(ascii, index);
  end = at;
}

/** @type {(whole: number, width: number) => void} `whole` is below 2^31. */
export function digits(whole, width) {
  for (let at = end + width - 1, rest = whole | 0; at >= end; at--) {
    const higher = (rest / 10) | 0;
    bytes[at] = 48 + rest - higher * 10;
    rest = higher;
  }
  end += width;
}

/** @param {number} whole Not negative. */
export function integer(whole) {
  if (whole >= 1e9) return raw("" + whole);
  let width = 1;
  for (let bound = 10; bound <= whole; bound *= 10) width++;
  digits(whole, width);
}

/** @param {number} code A code point, written as the inside of a JSON string. */
function encode(code) {
  if (code < 32) return raw("\\u" + slice(inBase(0x10000 + code, 16), 1));
  if (code < 0x80) {
    if (code === QUOTE || code === BACKSLASH) bytes[end++] = BACKSLASH;
    bytes[end++] = code;
    return;
  }
  let following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  bytes[end++] = (0xff80 >> following) | (code >> (6 * following));
  while (following-- > 0) bytes[end++] = 0x80 | ((code >> (6 * following)) & 63);
}

/**
 * Writes the inside of a JSON string, with a cut if it reaches `last`.
 * @type {(content: string, last: number) => number} Gives the code points written.
 */
export function text(content, last) {
  const length = content.length;
  let written = 0, at = end;
  for (; written < length && at < last; written++) {
    const code = codeAt(content, written);
    if (code < 32 || code > 126) break;
    if (code === QUOTE || code === BACKSLASH) bytes[at++] = BACKSLASH;
    bytes[at++] = code;
  }
  end = at;
  for (let index = written; index < length; index++, written++) {
    let code = codeAt(content, index);
    if (end >= last) {
      encode(CUT);
      return written + 1;
    }
    if ((code & 0xf800) === 0xd800) {
      const isPair = code < 0xdc00 && (codeAt(content, index + 1) & 0xfc00) === 0xdc00;
      code = isPair
        ? 0x10000 + ((code & 0x3ff) << 10) + (codeAt(content, ++index) & 0x3ff)
        : 0xfffd;
    }
    encode(code);
  }
  return written;
}

/** Bytes that many records share, copied four at a time. */
export class Piece {
  /** @param {() => void} write Called between records. */
  constructor(write) {
    end = 0;
    write();
    this.size = end;
    this.words = new Words((end + 3) >> 2);
    for (let at = 0; at < end; at += 4) this.words[at >> 2] = getWord(byteView, at, true);
  }

  put() {
    const { size, words } = this, start = end;
    for (let at = 0; at < size; at += 4) setWord(byteView, start + at, words[at >> 2], true);
    end = start + size;
  }
}

let descriptor = -1, unchecked = SIZE_CHECK_BYTES;
/** No new call is recorded; calls already entered still end. */
export let stopped = false;
const binding = fileBinding();

/**
 * Runs `work` on the real disk. mock-fs diverts even the functions that were taken at load.
 * @param {() => void} work
 */
export function onDisk(work) {
  const mock = binding._mockedBinding;
  try {
    if (mock) binding._mockedBinding = undefined;
    work();
  } catch (/** @type {any} */ error) {
    // An error without a code is a stack overflow: there is room again further up.
    if (!error.code && error.name === "RangeError") throw error;
    stopped = true;
  } finally {
    if (mock) binding._mockedBinding = mock;
  }
}

const writeBytes = () => writeSync(descriptor, bytes, 0, end);

/** Closes the record and writes it. */
export function flush() {
  bytes[end++] = 125;
  bytes[end++] = 10;
  unchecked += end;
  onDisk(writeBytes);
}

/** Opens the file if need be, and stops recording if it has reached its limit. */
function checkFile() {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NONBLOCK } = constants;
  if (descriptor < 0) {
    descriptor = openSync(tracePath, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK, 0o666);
  }
  unchecked = 0;
  if (fstatSync(descriptor).size < maxBytes) return;
  stopped = true;
  end = 0;
  raw(`{"p":"limit","pr":"${tag}","bytes":${maxBytes}`);
  flush();
}

/** Begins a record other than an `out`, if one may be written. */
export function beginRecord() {
  if (unchecked >= SIZE_CHECK_BYTES && !stopped) onDisk(checkFile);
  end = 0;
  return !stopped;
}
