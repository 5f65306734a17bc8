// Code that the grammar did not see, or lost its way in, still has functions. They are found by
// their look, so that each can be named as skipped.

import { codeOf, type Range } from "./conditionals.ts";

const HEAD = new RegExp(
  [
    /(?<=[\w>\]?*)]\s+(?:\w+\.)*)(?<!\b(?:new|else|is|and|or|not|case|when|class|struct|record|await)\s+(?:\w+\.)*)/,
    /(?!(?:if|for|foreach|while|switch|catch|using|lock|fixed|when|async|static|delegate|return|new|is|and|or|not|var|extension)\b)/,
    /(\w+)\s*(?:<[^<>();]*>\s*)?\((?:[^();{}]|\([^();{}]*\))*\)/,
    /\s*(?:(?:where\b|:\s*(?:base|this)\b)[^;{}]*?)?(?:\{|=>)/,
  ].map(({ source }) => source).join(""),
  "g",
);

/** The name and offset of what looks like a method, constructor or local function in a range. */
export function functionsIn(text: string, [start, end]: Range): { name: string; at: number }[] {
  return [...codeOf(text.slice(start, end)).matchAll(HEAD)]
    .map(({ 1: name, index }) => ({ name, at: start + index }));
}
