// What `run` records of a call besides its arguments and outcome. It is read only when asked for.
import { type Argument, argumentsOf } from "./arguments.ts";
import { asEntries, asList, asNamedValues, asString, asWhole, asWholes } from "../scan/coerce.ts";
import { asText, type Parsed } from "../scan/line.ts";
import type { Call } from "./call.ts";
import type { Trace } from "./trace.ts";

/** Recorded values with their names, in order. */
export type NamedValues = [name: string, value: string][];

/** The keys that docs/trace-format.md lists under State. */
export interface CallState {
  receiver?: string;
  identities: Map<string, number>;
  resultIdentity?: number;
  callLine?: number;
  callStep?: number;
  exitLine?: number;
  /** The failure that it returned. */
  failure?: string;
  isSkip: boolean;
  changed: NamedValues;
  changedFields: [path: string, before: string, after: string][];
  yielded?: { count: number; first: string[]; last?: string };
  locals: NamedValues;
  watchedAtEntry: NamedValues;
  watchedAtExit: NamedValues;
}

/** The state that a call's records hold. */
export function stateOf(trace: Trace, call: Pick<Call, "entry" | "exit">): CallState {
  const entry = call.entry === call.exit ? {} : trace.lines.recordAt(call.entry);
  const exit = call.exit < 0 ? {} : trace.lines.recordAt(call.exit);
  const yields = exit.y as Parsed | undefined;
  return {
    receiver: asString(entry.s),
    identities: new Map(asEntries(entry.o).map(([name, number]) => [name, Number(number)])),
    resultIdentity: asWhole(exit.ro),
    callLine: asWhole(entry.cl),
    callStep: asWhole(entry.cs),
    exitLine: asWhole(exit.xl),
    failure: asString(exit.e),
    isSkip: exit.skip === true,
    changed: asNamedValues(exit.ch),
    changedFields: asEntries(exit.cf)
      .map(([path, both]) => [path, asText(asList(both)[0]), asText(asList(both)[1])]),
    yielded: yields
      ? {
        count: asWhole(yields.n) ?? 0,
        first: asList(yields.first).map(asText),
        ...typeof yields.last === "string" && { last: yields.last },
      }
      : undefined,
    locals: asNamedValues(exit.lv),
    watchedAtEntry: asNamedValues(entry.w),
    watchedAtExit: asNamedValues(exit.w),
  };
}

/** The values of a state: those that the call found at entry, and those that it left behind. */
export function valuesOf(state: CallState): { found: string[]; left: string[] } {
  const { receiver, failure, changed, changedFields, yielded } = state;
  const values = (named: NamedValues): string[] => named.map(([, value]) => value);
  return {
    found: [receiver ?? [], changedFields.map(([, before]) => before), values(state.watchedAtEntry)]
      .flat(),
    left: [
      failure ?? [],
      values([...changed, ...state.locals, ...state.watchedAtExit]),
      changedFields.map(([, , after]) => after),
      yielded?.first ?? [],
      yielded?.last ?? [],
    ].flat(),
  };
}

/** One statement that ran, and what came of it. */
export interface Step {
  number: number;
  line: number;
  /** Of its record. */
  offset: number;
  condition?: boolean;
  values: NamedValues;
  /** How many steps just before it were folded away. */
  folded: number;
}

/** The steps of a call that records lines. */
export interface Steps {
  steps: Step[];
  /** How often each line ran, folded steps included. In flight, only those written are known. */
  hits: Map<number, number>;
}

/** A record tells what came of the step before; here each step holds its own. */
export function stepsOf(trace: Trace, { key }: Pick<Call, "key">): Steps {
  const steps: Step[] = [], hits = new Map<number, number>();
  for (const offset of trace.index.steps.get(key) ?? []) {
    const record = trace.lines.recordAt(offset), last = steps.at(-1);
    const number = asWhole(record.n) ?? 0, line = asWhole(record.l);
    const folded = Math.max(0, number - (last?.number ?? 0) - 1);
    const values = asNamedValues(record.v);
    if (last && !folded) {
      last.values.push(...values);
      if (typeof record.c === "boolean") last.condition = record.c;
    }
    // What changed during folded steps belongs to no line of ours, and is given with the next.
    if (line !== undefined) {
      steps.push({ number, line, offset, folded, values: folded ? values : [] });
    }
    for (const [at, count] of asEntries(record.hits)) hits.set(Number(at), Number(count));
  }
  if (!hits.size) { for (const { line } of steps) hits.set(line, (hits.get(line) ?? 0) + 1); }
  return { steps, hits };
}

/** The last line that a call in flight is known to have reached. */
export function lineReached(trace: Trace, call: Pick<Call, "key">): number | undefined {
  return trace.index.reached.get(call.key) ?? stepsOf(trace, call).steps.at(-1)?.line;
}

/** A function's text as it was when it ran. */
export interface FunctionSource {
  /** By line number, in order. */
  lines: Map<number, string>;
  /** The lines whose running is recorded. */
  statements: Set<number>;
}

/** The source of a definition, from the first run to keep it at or after an offset. */
export function sourceOf(
  trace: Trace,
  { definition, entry }: Pick<Call, "definition" | "entry">,
): FunctionSource | undefined {
  const { reference } = trace.definitionOf({ definition });
  const kept = trace.index.runs.find((run) => run.end > entry && run.sources.has(reference));
  if (!kept) return undefined;
  const source: FunctionSource = { lines: new Map(), statements: new Set() };
  for (const offset of kept.sources.get(reference)!) {
    const { from, text, statements } = trace.lines.recordAt(offset);
    asList(text).forEach((line, at) => source.lines.set(Number(from) + at, asText(line)));
    for (const line of asWholes(statements)) source.statements.add(line);
  }
  return source;
}

/** What one function did in one test, or outside any. */
export interface Ran {
  definition: number;
  calls: number;
  lines: number[];
  whenTrue: number[];
  whenFalse: number[];
}

/** The content of `ran` records. */
export function ranAt(trace: Trace, offsets: number[]): Ran[] {
  return offsets.flatMap((offset) => asList(trace.lines.recordAt(offset).fns)).map(asList)
    .flatMap(([reference, calls, lines, whenTrue, whenFalse]) => {
      const definition = trace.index.definitions.ofReference(asText(reference));
      return definition === undefined ? [] : [{
        definition,
        calls: asWhole(calls) ?? 0,
        lines: asWholes(lines),
        whenTrue: asWholes(whenTrue),
        whenFalse: asWholes(whenFalse),
      }];
    });
}

/** A call's arguments, each with its parameter's name where that is known. */
export function argumentsGiven(trace: Trace, call: Call): Argument[] {
  return argumentsOf(trace.entryOf(call), trace.definitionOf(call).params);
}

/** Of some calls, those whose function has a statement at a place, function by function. */
export function callsHolding(
  trace: Trace,
  calls: Call[],
  file: string | undefined,
  line: number | undefined,
): Call[] {
  return [...Map.groupBy(calls, ({ definition }) => definition).values()].filter(([call]) =>
    trace.definitionOf(call).file === file && sourceOf(trace, call)?.statements.has(line!)
  ).flat();
}
