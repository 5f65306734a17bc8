const encoder = new TextEncoder();

/** A positive 53-bit hash of a range of bytes. Ids, threads and values are compared by it. */
export function hashBytes(bytes: Uint8Array, start: number, end: number, seed: number = 0): number {
  let low = 0x811c9dc5 ^ seed;
  let high = 0x2545f491 ^ (seed / 2 ** 32);
  for (let at = start; at < end; at += 4) {
    let word = bytes[at];
    if (at + 3 < end) word |= bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
    else for (let rest = at + 1; rest < end; rest++) word = word << 8 | bytes[rest];
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high + word | 0, 0x5bd1e995) ^ low;
    high ^= high >>> 13;
  }
  low = Math.imul(low ^ high ^ end - start, 0x85ebca6b);
  low ^= low >>> 16;
  high = Math.imul(high, 0xc2b2ae35);
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** The hash that the text has as a string of a record. */
export function hashText(text: string, seed: number = 0): number {
  const bytes = encoder.encode(JSON.stringify(text));
  return hashBytes(bytes, 1, bytes.length - 1, seed);
}
