import { MARKERS } from "../../format/limits.ts";
import { refusals } from "../../refusal.ts";
import { namedArguments, plainArguments } from "../index/arguments.ts";
import type { Call } from "../index/call.ts";
import type { Definition } from "../index/definitions.ts";
import { stateOf, valuesOf } from "../index/details.ts";
import { offerNames } from "../index/names.ts";
import { isPartlyUnread } from "../index/unread.ts";
import { hashText } from "../scan/hash.ts";
import { Field } from "../scan/line.ts";
import { callWithId } from "./find_call.ts";
import { sieveFor } from "./sieve.ts";
import { holds, type RunChoice, type Span, type Trace } from "../index/trace.ts";
import type { TraceIndex } from "../index/trace_index.ts";

const LONGEST_PATTERN = 1000;
const KEPT_SEARCHES = 4;
const VALUE_FIELDS = [Field.a, Field.k, Field.s, Field.r, Field.x, Field.ch, Field.y];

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
  const keyOf = async (id?: string): Promise<number> =>
    id ? (await callWithId(trace, id))?.key ?? hashText(id) : 0;
  const [key, parent] = [await keyOf(filters.call_id), await keyOf(filters.parent_id)];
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

/** Why no call matched, where that can be told: a name that nothing has, or values that were cut. */
export async function explainNoMatch(trace: Trace, filters: Filters): Promise<string[]> {
  const { all } = trace.index.definitions;
  const notes: string[] = [];
  for (const filter of all.length > 0 ? ["name", "function", "file"] as const : []) {
    const asked = filters[filter];
    const { matchesDefinition } = await select(trace, { [filter]: asked, regex: filters.regex });
    if (!asked || all.some((_, number) => matchesDefinition(number))) continue;
    const known = all.flatMap(({ name, file }) => filter === "file" ? file ?? [] : name);
    notes.push(offerNames(filter === "file" ? filter : "function", asked, known));
  }
  if (notes.length > 0 || !filters.contains) return notes;
  const { span, matches } = await select(trace, { ...filters, contains: undefined });
  return await hasCutValues(trace, span, false, matches) ? [PAST_A_CUT] : [];
}

/** What to say when a text is not found, and {@link hasCutValues} holds. */
export const PAST_A_CUT: string =
  `Some values were cut (${MARKERS.cut}), and the text may lie past ` +
  "a cut: record again with run --value-limit N, or --watch 'FUNCTION:EXPRESSION'.";

/** Whether any matching call has a value that was cut or, with `orUnread`, not read. */
export async function hasCutValues(
  trace: Trace,
  span: Span,
  orUnread: boolean,
  matches: (call: Call) => boolean = () => true,
): Promise<boolean> {
  const isCut = (offset: number): boolean => {
    const line = trace.lines.at(offset);
    return VALUE_FIELDS.some((field) => {
      if (!line.has(field)) return false;
      const text = line.text(field);
      return orUnread ? isPartlyUnread(text) : text.includes(MARKERS.cut);
    });
  };
  let found = false;
  await trace.eachCall(
    span,
    (call) => found = matches(call) && (isCut(call.entry) || call.exit >= 0 && isCut(call.exit)),
  );
  return found;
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
  if (pattern.length > LONGEST_PATTERN) throw refusals.patternTooLong(argument, LONGEST_PATTERN);
  // RE2 takes linear time on any pattern, where the built-in engine can take for ever.
  const { RE2JS } = await import("re2js");
  try {
    const compiled = RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
    return (text) => compiled.test(text);
  } catch (error) {
    throw refusals.invalidPattern(argument, (error as Error).message);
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
    const entry = mayBeNamed
      ? trace.entryOf(call)
      : { args: line.text(Field.a), kwargs: line.text(Field.k) };
    const forms = [plainArguments(entry)];
    if (mayBeNamed) forms.push(namedArguments(entry, trace.definitionOf(call).params).join(", "));
    if (args !== undefined && !forms.includes(args) && entry.args !== args) return false;
    if (found === undefined || forms.some(found)) return true;
    if (entry.args !== "" && entry.kwargs !== "" && (found(entry.args) || found(entry.kwargs))) {
      return true;
    }
    const exit = call.exit < 0 ? undefined : trace.lines.at(call.exit);
    if (exit && found(exit.text(exit.has(Field.x) ? Field.x : Field.r))) return true;
    return call.hasState && Object.values(valuesOf(stateOf(trace, call))).flat().some(found);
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
