// Code that the grammar did not see, or lost its way in, still has functions. They are found by
// their look, so that each can be named as skipped.
import type { Site } from "./language.ts";
import { lineFinder } from "./text.ts";

/** Why a function in a grammar's error is skipped. */
export const UNPARSED = "the grammar could not parse it";

/** How a language's functions look. */
export interface Look {
  /** The text with its comments and literals blanked, and every offset the same. */
  codeOf(text: string): string;
  /** A function's head, with the flag `g`, the group `name` and, for a method, `owner`. */
  head: RegExp;
}

/** A skipped site for each head in a text, or in a range of it. */
export function sitesByLook(
  text: string,
  { codeOf, head }: Look,
  [start, end]: [number, number] = [0, text.length],
): Site[] {
  const heads = [...codeOf(text.slice(start, end)).matchAll(head)];
  if (!heads.length) return [];
  const lineOf = lineFinder(text);
  return heads.map(({ index, groups: { owner, name } = {} }) => ({
    name: owner ? `${owner}.${name}` : name,
    kind: owner ? "method" : "function",
    line: lineOf(start + index),
    params: [],
    scope: [start + index, start + index],
    skip: UNPARSED,
  }));
}
