// One suspect: what speaks against it, how the test reached it, and its source with values.
import type { Call } from "../../trace/index/call.ts";
import { annotateSource } from "../../trace/query/annotated_source.ts";
import type { Moment } from "../../trace/query/suspects/history.ts";
import type { Evidence } from "../../trace/query/suspects/evidence.ts";
import type { Suspect } from "../../trace/query/suspects/rank.ts";
import { lineOfBlock } from "../../trace/query/suspects/spectrum.ts";
import type { CallPrinter } from "../call_text.ts";
import { wordsIn } from "../show/line_notes.ts";
import { Listing } from "../show/listing.ts";
import { definitionsUsed, type DefinitionText } from "./definitions_used.ts";

const REASONS: [keyof Evidence, string][] = [
  ["edited", "ran changed lines"],
  ["began", "the failure began here"],
  ["swallowed", "a failure began here, and was caught"],
  ["madeValue", "made the value"],
];
/** C defines these itself. */
const KEYWORDS = ["true", "false", "NULL"];
const STRINGS = /"[^"\n]*"|'[^'\n]*'/g;
/** The first suspect's path has room for more callers than the others'. */
const MOST_CALLERS = 4, FEW_CALLERS = 2;
const MOST_MARKS = 3;
/** A longer call from a passing test is too hard to compare. */
const LONGEST_PASSING = 160;
const NOTHING = /^( → (None|undefined|void))?$/;

/** `Cart.total:14 > best`, down to the call's caller. */
function pathTo(printer: CallPrinter, moment: Moment, most: number): string {
  const steps: string[] = [];
  for (let below = moment; below.caller && !below.caller.isTestCode; below = below.caller) {
    const line = printer.state(below.call).callLine;
    const step = printer.name(below.caller.call) + (line ? `:${line}` : "");
    if (step !== steps[0]) steps.unshift(step);
  }
  if (steps.length > most) steps.splice(most > FEW_CALLERS ? 1 : 0, steps.length - most + 1, "…");
  return steps.map((step) => `${step} > `).join("");
}

/** Whether a call's exception went all the way up, and so ended the test. */
function hasEscaped(printer: CallPrinter, { call, caller }: Moment): boolean {
  const { trace } = printer;
  return call.outcome === "raised" &&
    (!caller ||
      trace.outcomeOf(caller.call) === trace.outcomeOf(call) && hasEscaped(printer, caller));
}

/** A suspect, told in as much detail as there is room for. */
export class SuspectText {
  readonly listing?: Listing;

  /** `passing` is a call of the same function in a test that passed. */
  constructor(
    readonly printer: CallPrinter,
    readonly suspect: Suspect,
    readonly rank: number,
    readonly passing?: Call,
  ) {
    const moment = suspect.example?.moment, callees = moment?.callees.map(({ call }) => call) ?? [];
    const source = moment && annotateSource(printer.trace, moment.call, callees);
    const odd = new Set(suspect.blocks.map(lineOfBlock));
    const ran = source?.lines.filter(({ isStatement, hits }) => isStatement && hits !== 0) ?? [];
    // Of a stretch of such lines, the first is where the path turned.
    const turns = ran.filter(({ line }, at) => odd.has(line) && !odd.has(ran[at - 1]?.line))
      .map(({ line }) => line);
    const isTelling = suspect.blockCounts.passed === 0 && suspect.counts.passed > 0 &&
      turns.length <= MOST_MARKS;
    const ending = moment?.call.outcome === "result" ? [] : [source?.lastLine ?? 0];
    this.listing = source &&
      new Listing(source, printer, new Set(isTelling ? turns : []), [...turns, ...ending]);
  }

  /** Whether another suspect is defined inside it. */
  holds({ suspect }: SuspectText): boolean {
    const { trace } = this.printer, { file, line } = trace.definitionOf(suspect);
    return file === trace.definitionOf(this.suspect).file &&
      !!this.listing?.source.lines.slice(1).some((each) => each.line === line);
  }

  /** Its line of the list. */
  heading(): string {
    const { printer, suspect } = this;
    return `${this.rank}. ${printer.name(suspect)} ${printer.place(suspect)}  ${this.grounds()}`
      .trimEnd();
  }

  /** What speaks against it. */
  grounds(): string {
    const { suspect } = this, { counts, blockCounts, evidence } = suspect;
    const rarer = suspect.blocks.length && blockCounts.passed < counts.passed
      ? ` (${blockCounts.passed} the same way at line ${lineOfBlock(suspect.blocks[0])})`
      : "";
    const reasons = REASONS.filter(([clue]) => evidence[clue] >= 0.5).map(([, reason]) => reason);
    if (suspect.isShared) return "ran at import or in a shared fixture";
    const isTested = [...counts.failing].some(({ first }) => first.number);
    const tests = isTested
      ? [`${counts.failing.size} failing, ${counts.passed} passing${rarer}`]
      : [];
    return [...tests, ...reasons.slice(0, 2)].join("; ");
  }

  /** The short definitions in `file` that its lines refer to, those of marked lines first. */
  definitions(file: string): DefinitionText[] {
    const { source, marked } = this.listing ?? {}, lines = source?.lines ?? [];
    const ran = lines.filter(({ isStatement, hits }) => isStatement && hits !== 0);
    const code = [...ran.filter(({ line }) => marked!.has(line)), ...ran].map(({ text }) => text);
    const locals = ran.flatMap(({ visits }) => visits).flatMap(({ values }) => values);
    const { params } = this.printer.trace.definitionOf(this.suspect);
    const own = new Set([...KEYWORDS, ...params ?? [], ...locals.map(({ name }) => name)]);
    return definitionsUsed(file, wordsIn(code.join("\n").replace(STRINGS, "")).difference(own))
      .filter(({ line }) => line < lines[0].line || line > lines.at(-1)!.line);
  }

  /** Its call in a failing test, and `lines` lines of its source. */
  body(lines: number, width: number, otherTest?: string): string[] {
    const { printer, passing, listing, suspect: { example } } = this;
    if (!example || !listing || !lines) return [];
    const { moment, history } = example, { call } = moment, fields = listing.known!.words;
    const isFirst = this.rank === 1, room = isFirst ? width * 1.5 : width;
    const invocation = printer.invocation(call, room, { receiver: true, fields });
    // The test's message has told the exception that ended it.
    const isTold = !otherTest && hasEscaped(printer, moment) &&
      !!history.test.closest.failures[0]?.message;
    const ending = isTold ? " raised" : this.#outcome(call, room);
    const path = pathTo(printer, moment, isFirst ? MOST_CALLERS : FEW_CALLERS);
    const other = passing && printer.invocation(passing, width, { fields }) +
        this.#outcome(passing, width);
    const from = otherTest ? `${otherTest} > ` : "";
    return [
      `[${this.rank}] ${from}${path}${invocation}${ending} [id=${printer.id(call)}]`,
      ...listing.render(lines, width),
      ...(listing.source.hasSteps
        ? []
        : ["(No steps were recorded of this call, so other lines may not have run.)"]),
      ...(other && other.length <= LONGEST_PASSING ? [`In a passing test: ${other}`] : []),
    ];
  }

  /** The steps show what a call changed, so that is told here only in place of a result. */
  #outcome(call: Call, width: number): string {
    const { printer, listing } = this, ending = printer.ending(call, width);
    if (!listing!.source.hasSteps || printer.state(call).yielded) {
      return printer.outcome(call, width);
    }
    return NOTHING.test(ending)
      ? [ending, ...printer.effects(call, width).slice(0, 1)].join("; ")
      : ending;
  }
}
