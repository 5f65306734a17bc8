import { LIMITS, MARKERS } from "../../format/limits.ts";
import type { EntryText } from "./trace.ts";

const OPENERS = "([{";
const CLOSERS = ")]}";
const KEYWORD = /^[^\s="'([{<]+(?==)/;

/** What an entry says of its arguments. */
export type ArgumentText = Pick<EntryText, "args" | "kwargs" | "lengths">;

/** One argument. Those that a rest parameter takes all have its name. */
export interface Argument {
  /** Null where it is not certain. */
  name: string | null;
  value: string;
}

/** The arguments as they were recorded, positional ones first. */
export function plainArguments({ args, kwargs }: ArgumentText): string {
  return args !== "" && kwargs !== "" ? `${args}, ${kwargs}` : args + kwargs;
}

/** The arguments one by one: by their recorded lengths or, in a trace without those, by a guess. */
export function argumentsOf(
  { args, kwargs, lengths = [] }: ArgumentText,
  params: readonly string[] | null,
): Argument[] {
  const names = params ?? [];
  const rest = names.at(-1)?.startsWith("*") ? names.at(-1) : undefined;
  const values = splitByLengths(args, lengths) ??
    (names.length === 1 && !rest && args !== "" ? [args] : splitValues(args));
  // A guess that finds more values than names is wrong, and a wrong name is worse than none.
  const isSure = lengths.length > 0 || rest !== undefined || values.length <= names.length;
  const keywords = splitByLengths(kwargs, lengths.slice(values.length)) ?? splitValues(kwargs);
  return [
    ...values.map((value, at) => ({ name: isSure && (names[at] ?? rest) || null, value })),
    ...keywords.map((text) => {
      const name = KEYWORD.exec(text)?.[0] ?? null;
      return { name, value: name === null ? text : text.slice(name.length + 1) };
    }),
  ];
}

/** The arguments with those of a rest parameter joined into one. */
export function byParameter(values: Argument[]): Argument[] {
  const joined: Argument[] = [];
  for (const { name, value } of values) {
    const last = joined.at(-1);
    if (name?.startsWith("*") && last?.name === name) last.value += `, ${value}`;
    else joined.push({ name, value });
  }
  return joined;
}

/** The arguments, each as `name=value` where the name is certain. */
export function namedArguments(entry: ArgumentText, params: readonly string[] | null): string[] {
  return byParameter(argumentsOf(entry, params))
    .map(({ name, value }) => name === null ? value : `${name}=${value}`);
}

/** Nothing if the lengths do not describe the text. A text that was cut ends within its item. */
function splitByLengths(text: string, lengths: number[]): string[] | undefined {
  if (text === "") return [];
  const points = [...text], values: string[] = [];
  let start = 0;
  for (const length of lengths) {
    const end = start + length;
    const isLast = end >= points.length || (text.endsWith(MARKERS.cut) && end + 2 >= points.length);
    values.push(points.slice(start, isLast ? undefined : end).join(""));
    if (isLast) return values;
    if (points[end] !== "," || points[end + 1] !== " ") return undefined;
    start = end + 2;
  }
}

/** Splits recorded values at the commas that are outside all quotes and brackets. */
export function splitValues(text: string): string[] {
  const values: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = endOfValue(text, start);
    values.push(text.slice(start, end));
    start = end + 2;
  }
  return values;
}

function endOfValue(text: string, start: number): number {
  let depth = 0;
  let angles = 0;
  let quote = "";
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    // A value that was cut at the limit may leave its quotes and brackets open.
    const endsCut = character === MARKERS.cut && at - start >= LIMITS.valueCharacters - 1;
    if (endsCut && text.startsWith(", ", at + 1)) return at + 1;
    if (quote !== "") {
      if (character === "\\" && text[at + 1] !== MARKERS.cut) at++;
      else if (character === quote) quote = "";
    } else if (character === '"' || character === "'") quote = character;
    else if (OPENERS.includes(character)) depth++;
    else if (CLOSERS.includes(character)) depth--;
    else if (depth > 0) continue;
    else if (character === "<") angles++;
    else if (character === ">" && angles > 0) angles--;
    else if (angles === 0 && text.startsWith(", ", at)) return at;
  }
  return text.length;
}
