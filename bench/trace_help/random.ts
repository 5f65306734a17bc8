import { createHash } from "node:crypto";

/** A short hash of a JSON value. */
export function fingerprint(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
}

/** Numbers from 0 up to 1 that depend on `seed` alone. */
export function randomFrom(...seed: (string | number)[]): () => number {
  let drawn = 0;
  return () => parseInt(fingerprint([...seed, drawn++]), 16) / 16 ** 12;
}

/** One item from each of `count` equal stretches of a list, or all of a list that is shorter. */
export function drawEvenly<T>(items: T[], count: number, random: () => number): T[] {
  if (items.length <= count) return items;
  const edge = (stretch: number): number => Math.floor(stretch * items.length / count);
  return Array.from(
    { length: count },
    (_, at) => items[edge(at) + Math.floor(random() * (edge(at + 1) - edge(at)))],
  );
}
