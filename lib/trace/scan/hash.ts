const encoder = new TextEncoder();
let padded = new Uint8Array(256), paddedView = new DataView(padded.buffer);

/**
 * A positive 53-bit hash of a range of a view, which must reach three bytes past it. Ids, threads and
 * values are compared by it.
 */
export function hashRange(view: DataView, start: number, end: number, seed: number): number {
  let low = 0x811c9dc5 ^ seed;
  let high = 0x2545f491 ^ (seed / 2 ** 32);
  for (let at = start; at < end; at += 4) {
    let word = view.getInt32(at, true);
    if (end - at < 4) word &= (1 << (end - at) * 8) - 1;
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + word | 0, 0x5bd1e995) ^ low;
    high ^= high >>> 13;
  }
  low = Math.imul(low ^ high ^ end - start, 0x85ebca6b);
  return (Math.imul(high, 0xc2b2ae35) >>> 11) * 2 ** 32 + ((low ^ low >>> 16) >>> 0) || 1;
}

/** The same hash, of any bytes. */
export function hashBytes(bytes: Uint8Array, start: number, end: number, seed: number = 0): number {
  if (padded.length < end + 3) paddedView = new DataView((padded = new Uint8Array(end * 2)).buffer);
  padded.set(end < bytes.length ? bytes.subarray(0, end) : bytes);
  return hashRange(paddedView, start, end, seed);
}

/** The hash that the text has as a string of a record. */
export function hashText(text: string, seed: number = 0): number {
  const bytes = encoder.encode(JSON.stringify(text));
  return hashBytes(bytes, 1, bytes.length - 1, seed);
}
