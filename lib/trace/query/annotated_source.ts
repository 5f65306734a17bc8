// One call as its source, with what happened at each line. `show`, `why` and the report print it.
import { argumentsOf } from "../index/arguments.ts";
import type { Call } from "../index/call.ts";
import { lineReached, ranAt, sourceOf, stateOf, stepsOf } from "../index/details.ts";
import type { Trace } from "../index/trace.ts";

/** One time that a line ran. */
export interface Visit {
  /** Of its record, or of its first callee's. */
  offset: number;
  condition?: boolean;
  /** The locals that it changed. `before` is absent for a new one. */
  values: { name: string; value: string; before?: string }[];
  callees: Call[];
}

/** A line of a function, in one call. */
export interface AnnotatedLine {
  line: number;
  text: string;
  isStatement: boolean;
  /** How often it ran; absent where that is not known. */
  hits?: number;
  /** In order. Those of a long loop are the first, the last and the unusual. */
  visits: Visit[];
}

/** A call's source. */
export interface AnnotatedSource {
  call: Call;
  lines: AnnotatedLine[];
  /** It recorded each step. Otherwise only callees, and lines that its test never ran, are known. */
  hasSteps: boolean;
  /** The line by which it left or, in flight, the last that it is known to have reached. */
  lastLine?: number;
  /** Callees whose line is not known. */
  unplaced: Call[];
}

/** The statements that a call's test ran in its function, if the test tells. */
function linesOfTest(trace: Trace, call: Call): Set<number> | undefined {
  const ran = ranAt(trace, trace.testOf(call)?.ran ?? [])
    .filter(({ definition }) => definition === call.definition);
  return ran.length ? new Set(ran.flatMap(({ lines }) => lines)) : undefined;
}

/** The values that a call began with. */
function givenTo(trace: Trace, call: Call): Map<string, string> {
  const { params, self } = trace.definitionOf(call), { receiver } = stateOf(trace, call);
  const given = argumentsOf(trace.entryOf(call), params).map(({ name, value }) => [name, value]);
  return new Map([...given, [self, receiver]] as [string, string][]);
}

/** Puts a call's steps and `callees` beside its source, if the trace has that. */
export function annotateSource(
  trace: Trace,
  call: Call,
  callees: Call[],
): AnnotatedSource | undefined {
  const source = sourceOf(trace, call);
  if (!source) return undefined;
  const { steps, hits } = stepsOf(trace, call), hasSteps = steps.length > 0;
  const ranInTest = hasSteps ? undefined : linesOfTest(trace, call);
  const lines = new Map([...source.lines].map(([line, text]): [number, AnnotatedLine] => {
    const isStatement = source.statements.has(line);
    const isUnrun = isStatement && (hasSteps || (ranInTest && !ranInTest.has(line)));
    return [line, {
      line,
      text,
      isStatement,
      hits: hits.get(line) ?? (isUnrun ? 0 : undefined),
      visits: [],
    }];
  }));
  const byStep = new Map<number | undefined, Visit>(), known = givenTo(trace, call);
  const hasFolded = steps.some(({ folded }) => folded);
  steps.forEach(({ number, line, offset, condition, values: recorded }, at) => {
    const values = recorded.map(([name, value]) => ({ name, value, before: known.get(name) }))
      .filter(({ value, before }) => value !== before);
    for (const { name, value } of values) known.set(name, value);
    // `if (x) return;` takes two steps, and is one visit.
    const last = steps[at - 1], isSameVisit = last?.line === line && last.condition === true;
    const visit = isSameVisit
      ? byStep.get(last.number)!
      : { offset, condition, values: [], callees: [] };
    visit.values.push(...values);
    byStep.set(number, visit);
    const own = lines.get(line);
    if (own && !isSameVisit) own.visits.push(visit);
    if (own && !hasFolded) own.hits = own.visits.length;
  });

  const unplaced: Call[] = [];
  let lastLine = call.exit < 0 ? lineReached(trace, call) : stateOf(trace, call).exitLine;
  for (const callee of callees.toSorted((one, other) => one.entry - other.entry)) {
    const { callLine, callStep } = stateOf(trace, callee), at = lines.get(callLine!);
    if (call.exit < 0 && callee.exit < 0) lastLine = callLine ?? lastLine;
    if (byStep.has(callStep)) byStep.get(callStep)!.callees.push(callee);
    else if (at) at.visits.push({ offset: callee.entry, values: [], callees: [callee] });
    else unplaced.push(callee);
  }
  lastLine ??= steps.at(-1)?.line;
  return { call, lines: [...lines.values()], hasSteps, lastLine, unplaced };
}

/** The call as it stood at an offset, with the last time that each line ran and no earlier one. */
export function asItStood(source: AnnotatedSource, offset: number): AnnotatedSource {
  const lines = source.lines.map((line) => {
    const visits = line.visits.filter((visit) => visit.offset < offset)
      .sort((one, other) => one.offset - other.offset).slice(-1)
      .map((visit) => ({
        ...visit,
        values: visit.values.map(({ name, value }) => ({ name, value })),
      }));
    return { ...line, visits, hits: undefined };
  });
  return { ...source, lines, lastLine: undefined, unplaced: [] };
}
