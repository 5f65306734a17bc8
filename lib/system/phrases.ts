import { head } from "./head_and_tail.ts";

/** The text in at most `most` UTF-16 units. A cut is marked and never splits a character. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  if (most < 1) return "";
  // Joining makes a new string, where a slice would keep all of a giant one alive.
  return [...head(text, most - 1), "…"].join("");
}

/** A count with its noun, as `1 call` or `3 calls`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Seconds to three digits, in the unit that suits them. */
export function showDuration(seconds: number): string {
  const [scale, unit] = seconds >= 0.9995
    ? [1, "s"]
    : seconds >= 9.995e-4
    ? [1e3, "ms"]
    : [1e6, "µs"];
  return `${Number((seconds * scale).toPrecision(3))}${unit}`;
}

/** How many of the first items fit into `room` characters as a JSON array. */
export function countFitting(items: readonly unknown[], room: number): number {
  let count = 0;
  while (count < items.length && (room -= JSON.stringify(items[count]).length + 1) >= 0) count++;
  return count;
}
