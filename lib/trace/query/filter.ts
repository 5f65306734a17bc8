import { Refusal } from "../../refusal.ts";
import { namedArguments, plainArguments } from "../index/arguments.ts";
import type { Call } from "../index/call.ts";
import type { Definition } from "../index/definitions.ts";
import { hashText } from "../scan/hash.ts";
import { Field } from "../scan/line.ts";
import { sieveFor } from "./sieve.ts";
import { holds, type RunChoice, type Span, type Trace } from "../index/trace.ts";
import type { TraceIndex } from "../index/trace_index.ts";

const LONGEST_PATTERN = 1000;
const KEPT_SEARCHES = 4;

/** What a call must be like to match. */
export interface Filters {
  function?: string;
  name?: string;
  file?: string;
  contains?: string;
  args?: string;
  regex?: boolean;
  outcome?: "result" | "raised" | "unknown";
  min_duration?: number;
  thread?: string;
  test?: string;
  call_id?: string;
  parent_id?: string;
  run?: RunChoice;
}

/** Filters, ready to apply to one trace. */
export interface Selection {
  span: Span;
  matches(call: Call): boolean;
  matchesDefinition(definition: number): boolean;
  /** Whether it asks only what is also known of a call that was counted and not written. */
  judgesUnrecorded: boolean;
}

type TextTest = (text: string) => boolean;

/** Compiles filters. It refuses a bad regular expression and a run that is not there. */
export async function select(trace: Trace, filters: Filters): Promise<Selection> {
  const span = trace.span(filters.run, filters.test);
  const inName = await textTest("function", filters.function, filters.regex);
  const inFile = await textTest("file", filters.file, filters.regex);
  const wanted = trace.index.definitions.all.map(({ name, file }: Definition) =>
    (!filters.name || name === filters.name) &&
    (inName?.(name) ?? true) && (inFile?.(file ?? "") ?? true)
  );
  const { outcome, min_duration: shortest } = filters;
  const thread = filters.thread ? hashText(filters.thread) : 0;
  const key = filters.call_id ? hashText(filters.call_id) : 0;
  const parent = filters.parent_id ? hashText(filters.parent_id) : 0;
  const hasValues = await valueTest(trace, filters);
  return {
    span,
    matchesDefinition: (definition) => wanted[definition],
    judgesUnrecorded: !outcome && shortest === undefined && !(thread || key || parent || hasValues),
    matches: (call) =>
      wanted[call.definition] && holds(span, call) &&
      (outcome === undefined || call.outcome === outcome) &&
      (shortest === undefined || call.duration >= shortest) &&
      (thread === 0 || call.thread === thread) && (key === 0 || call.key === key) &&
      (parent === 0 || call.parent === parent) &&
      (hasValues === undefined || hasValues(call)),
  };
}

async function textTest(
  argument: string,
  pattern: string | undefined,
  isRegex: boolean | undefined,
): Promise<TextTest | undefined> {
  if (!pattern) return undefined;
  if (!isRegex) {
    const needle = pattern.toLowerCase();
    return (text) => text.toLowerCase().includes(needle);
  }
  if (pattern.length > LONGEST_PATTERN) {
    throw new Refusal(
      `The regular expression in ${argument} is over ${LONGEST_PATTERN} characters. Shorten it.`,
    );
  }
  // RE2 takes linear time on any pattern, where the built-in engine can take for ever.
  const { RE2JS } = await import("re2js");
  try {
    const compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
    return (text) => compiled.test(text);
  } catch (error) {
    throw new Refusal(
      `Invalid regular expression in ${argument}: ${(error as Error).message}. ` +
        "Use RE2 syntax, which has no backreferences or lookaround, or leave regex off.",
    );
  }
}

async function valueTest(
  trace: Trace,
  { contains, args, regex }: Filters,
): Promise<((call: Call) => boolean) | undefined> {
  const found = await textTest("contains", contains, regex);
  if (found === undefined && args === undefined) return undefined;
  // Text replies show `name=value`, so what is copied from one has to match.
  const mayBeNamed = `${contains}${args}`.includes("=");
  const test = (call: Call): boolean => {
    const line = trace.lines.at(call.entry);
    const entry = { args: line.text(Field.a), kwargs: line.text(Field.k) };
    const forms = [plainArguments(entry)];
    if (mayBeNamed) forms.push(namedArguments(entry, trace.definitionOf(call).params).join(", "));
    if (args !== undefined && !forms.includes(args) && entry.args !== args) return false;
    if (found === undefined || forms.some(found)) return true;
    if (entry.args !== "" && entry.kwargs !== "" && (found(entry.args) || found(entry.kwargs))) {
      return true;
    }
    if (call.exit < 0) return false;
    const exit = trace.lines.at(call.exit);
    return found(exit.text(exit.has(Field.x) ? Field.x : Field.r));
  };
  const search = JSON.stringify([contains, args, regex]);
  const mayMatch = searches.get(trace.index)?.has(search)
    ? undefined
    : await sieveFor(trace, [args ?? "", regex ? "" : contains ?? ""]);
  return remembering(trace.index, search, mayMatch ? (call) => mayMatch(call) && test(call) : test);
}

const searches = new WeakMap<TraceIndex, Map<string, Uint8Array>>();

/** Keeps the test's verdicts, two bits a call, so that the next page reads no values again. */
function remembering(
  index: TraceIndex,
  search: string,
  test: (call: Call) => boolean,
): (call: Call) => boolean {
  const recent = searches.get(index) ?? new Map<string, Uint8Array>();
  const verdicts = new Uint8Array((index.completed.length >> 2) + 1);
  verdicts.set(recent.get(search) ?? []);
  recent.delete(search);
  searches.set(index, new Map([...recent, [search, verdicts] as const].slice(-KEPT_SEARCHES)));
  return (call) => {
    if (call.index < 0) return test(call);
    const byte = call.index >> 2;
    const shift = (call.index & 3) * 2;
    if ((verdicts[byte] >> shift & 3) === 0) verdicts[byte] |= (test(call) ? 3 : 1) << shift;
    return (verdicts[byte] >> shift & 2) !== 0;
  };
}
