import { LIMITS } from "../../format/limits.ts";
import { refusals } from "../../refusal.ts";
import type { Call, Visitor } from "./call.ts";
import type { Definition, TracedFunction } from "./definitions.ts";
import { Lines } from "../scan/file.ts";
import { Field } from "../scan/line.ts";
import { clip } from "../../system/phrases.ts";
import { asWholes } from "../scan/coerce.ts";
import { testsNamed, type TracedTest } from "./tests.ts";
import type { Run, TraceIndex } from "./trace_index.ts";
import { offerNames } from "./names.ts";

/** No value of a conforming record is longer; one from another writer is cut here. */
const LONGEST_VALUE = LIMITS.recordBytes;

/** A run's number, the last run, or all of them. */
export type RunChoice = number | "last" | "all";

/** A part of a trace, by offsets. A call belongs to the part where it began. */
export interface Span extends Pick<Run, "start" | "end"> {
  /** The numbers of the tests that it is narrowed to, if it is. */
  tests?: ReadonlySet<number>;
}

/** What the entry of a call says. A field that it lacks is empty. */
export interface EntryText {
  id: string;
  parentId: string;
  started: string;
  thread: string;
  args: string;
  kwargs: string;
  /** Of each argument, in code points, if they were recorded. */
  lengths?: number[];
}

/** An open, indexed trace. It is good only inside `withTrace`. */
export class Trace {
  readonly lines: Lines;
  readonly functions: TracedFunction[];
  readonly #functionOf: TracedFunction[];

  constructor(
    readonly path: string,
    readonly index: TraceIndex,
    file: Deno.FsFile,
    readonly signal: AbortSignal | undefined,
  ) {
    this.lines = new Lines(file);
    const { all, of } = index.definitions.functions();
    this.functions = all;
    this.#functionOf = of;
  }

  get malformed(): number {
    return this.index.malformed + (this.index.lastLine === "torn" ? 1 : 0);
  }

  /** The chosen run or the whole trace, narrowed to the tests that `test` names, if any. */
  span(choice?: RunChoice, test?: string): Span {
    if (test) return this.narrow(this.span(choice), test);
    const { runs } = this.index;
    const whole = { start: 0, end: Infinity };
    if (choice === undefined || choice === "all") return whole;
    if (choice === "last") return runs.at(-1) ?? whole;
    if (choice >= 1 && choice <= runs.length) return runs[choice - 1];
    throw refusals.noSuchRun(choice, runs.length);
  }

  /** The part of a span that is in the tests that `test` names. It refuses a name that none has. */
  narrow(span: Span, test: string | undefined): Span {
    if (!test) return span;
    const tests = this.testsIn(span), named = testsNamed(tests, test);
    if (named.length > 0) return withinTests(span, named);
    if (!tests.length) throw refusals.noTests();
    throw refusals.noSuchName(offerNames("test", test, tests.map(({ name }) => name)));
  }

  /** Names a span for a heading, as `run 2 of 3`; empty if the trace has no other run. */
  nameOf(span: Span): string {
    const { runs } = this.index;
    if (runs.length < 2) return "";
    const number = runs.findIndex(({ start, end }) => start === span.start && end === span.end) + 1;
    return number > 0 ? `run ${number} of ${runs.length}` : `all ${runs.length} runs`;
  }

  runsIn(span: Span): Run[] {
    return this.index.runs.filter((run) => isIn(span, run.start));
  }

  testsIn(span: Span): TracedTest[] {
    return this.index.tests.all.filter(({ start, number }) =>
      holds(span, { entry: start, test: number })
    );
  }

  testOf(call: Pick<Call, "test">): TracedTest | undefined {
    return this.index.tests.withNumber(call.test);
  }

  /** Visits the completed calls in order of completion, from position `from` on. */
  async eachCompleted(visit: Visitor, from: number = 0): Promise<void> {
    await this.index.completed.each(visit, this.signal, from);
  }

  /** Visits the calls in flight, in no particular order. */
  async eachInFlight(visit: Visitor): Promise<void> {
    if (await this.index.unending.each(visit, this.signal)) return;
    await this.index.open.each(visit, this.signal);
  }

  /** Visits every call of a span: the completed ones, then those in flight. */
  async eachCall(span: Span, visit: Visitor): Promise<void> {
    const isWhole = span.start === 0 && span.end === Infinity && !span.tests;
    const inSpan: Visitor = isWhole ? visit : (call) => holds(span, call) && visit(call);
    if (!await this.index.completed.each(inSpan, this.signal)) await this.eachInFlight(inSpan);
  }

  definitionOf(call: Pick<Call, "definition">): Definition {
    return this.index.definitions.all[call.definition];
  }

  functionOf(call: Pick<Call, "definition">): TracedFunction {
    return this.#functionOf[call.definition];
  }

  entryOf(call: Pick<Call, "entry">): EntryText {
    const line = this.lines.at(call.entry);
    const text = (field: Field): string => clip(line.text(field), LONGEST_VALUE);
    return {
      id: text(Field.id),
      parentId: text(Field.pa),
      started: text(Field.t),
      thread: text(Field.th),
      args: text(Field.a),
      kwargs: text(Field.k),
      lengths: line.has(Field.al) ? asWholes(JSON.parse(line.text(Field.al))) : undefined,
    };
  }

  /** The result or the exception; empty if there is neither. */
  outcomeOf(call: Pick<Call, "exit">): string {
    if (call.exit < 0) return "";
    const line = this.lines.at(call.exit);
    return clip(line.text(line.has(Field.x) ? Field.x : Field.r), LONGEST_VALUE);
  }
}

/** A span narrowed to the calls of these tests. */
export function withinTests({ start, end }: Span, tests: TracedTest[]): Span {
  return { start, end, tests: new Set(tests.map(({ number }) => number)) };
}

/** Whether a call belongs to a span. */
export function holds(span: Span, call: Pick<Call, "entry" | "test">): boolean {
  return isIn(span, call.entry) && (span.tests === undefined || span.tests.has(call.test));
}

/** Whether an offset lies in a span. */
export function isIn(span: Span, offset: number): boolean {
  return offset >= span.start && offset < span.end;
}
