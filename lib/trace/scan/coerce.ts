// Any program may append to a trace, so a key's value is taken only if it has the right type.
import { asText } from "./line.ts";

/** A whole number, or nothing. */
export function asWhole(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? value as number : undefined;
}

/** A string, or nothing. */
export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The items of an array; none of anything else. */
export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The whole numbers of an array. */
export function asWholes(value: unknown): number[] {
  return asList(value).filter((item): item is number => Number.isSafeInteger(item));
}

/** The entries of an object; none of anything else. */
export function asEntries(value: unknown): [string, unknown][] {
  return value && typeof value === "object" ? Object.entries(value) : [];
}

/** An object of recorded values, as pairs in order. */
export function asNamedValues(value: unknown): [name: string, value: string][] {
  return asEntries(value).map(([name, each]) => [name, asText(each)]);
}
