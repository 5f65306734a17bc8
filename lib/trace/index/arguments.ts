import type { EntryText } from "./trace.ts";

const OPENERS = "([{";
const CLOSERS = ")]}";
/** A value that was cut is this long, and may leave its quotes and brackets open. */
const CUT_LENGTH = 200;

/** The arguments as they were recorded, positional ones first. */
export function plainArguments({ args, kwargs }: Pick<EntryText, "args" | "kwargs">): string {
  return args !== "" && kwargs !== "" ? `${args}, ${kwargs}` : args + kwargs;
}

/** The arguments one by one, each as `name=value` where the name is certain. */
export function namedArguments(
  { args, kwargs }: Pick<EntryText, "args" | "kwargs">,
  params: readonly string[] | null,
): string[] {
  const names = params ?? [];
  const takesRest = names.at(-1)?.startsWith("*") ?? false;
  let values = names.length === 1 && !takesRest && args !== "" ? [args] : splitValues(args);
  if (takesRest && values.length > names.length) {
    values = [...values.slice(0, names.length - 1), values.slice(names.length - 1).join(", ")];
  }
  // More values than names means that the split is wrong, and a wrong name is worse than none.
  const named = values.length > names.length
    ? values
    : values.map((value, position) => names[position] ? `${names[position]}=${value}` : value);
  return [...named, ...splitValues(kwargs)];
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
    const endsCut = character === "…" && at - start >= CUT_LENGTH - 1;
    if (endsCut && text.startsWith(", ", at + 1)) return at + 1;
    if (quote !== "") {
      if (character === "\\" && text[at + 1] !== "…") at++;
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
