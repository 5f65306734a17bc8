const encoder = new TextEncoder();

/** A positive 53-bit hash of a range of bytes. Ids, threads and values are compared by it. */
export function hashBytes(bytes: Uint8Array, start: number, end: number, seed: number = 0): number {
  let low = 0x811c9dc5 ^ seed;
  let high = 0x2545f491 ^ (seed / 2 ** 32);
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    low = Math.imul(low ^ byte, 0x01000193);
    high = Math.imul(high ^ byte, 0x5bd1e995) + low | 0;
    high ^= high >>> 15;
  }
  low = Math.imul(low ^ (low >>> 16) ^ high, 0x85ebca6b);
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** The hash that the text has as a string of a record. */
export function hashText(text: string, seed: number = 0): number {
  const bytes = encoder.encode(JSON.stringify(text));
  return hashBytes(bytes, 1, bytes.length - 1, seed);
}
