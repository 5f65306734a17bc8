// One suspect: what speaks against it, how the test reached it, and its source with values.
import type { Call } from "../../trace/index/call.ts";
import { annotateSource } from "../../trace/query/annotated_source.ts";
import type { Moment } from "../../trace/query/suspects/history.ts";
import type { Evidence } from "../../trace/query/suspects/evidence.ts";
import type { Suspect } from "../../trace/query/suspects/rank.ts";
import { lineOfBlock } from "../../trace/query/suspects/spectrum.ts";
import type { CallPrinter } from "../call_text.ts";
import { Listing } from "../show/listing.ts";

const REASONS: [keyof Evidence, string][] = [
  ["edited", "ran changed lines"],
  ["began", "the failure began here"],
  ["swallowed", "a failure began here, and was caught"],
  ["madeValue", "made the value"],
  ["changed", "changed state just before"],
];
const MOST_CALLERS = 5;

/** `Cart.total:14 > best`, down to the call's caller. */
function pathTo(printer: CallPrinter, moment: Moment): string {
  const steps: string[] = [];
  for (let below = moment; below.caller && !below.caller.isTestCode; below = below.caller) {
    const line = printer.state(below.call).callLine;
    const step = printer.name(below.caller.call) + (line ? `:${line}` : "");
    if (step !== steps[0]) steps.unshift(step);
  }
  if (steps.length > MOST_CALLERS) steps.splice(2, steps.length - MOST_CALLERS + 1, "…");
  return steps.map((step) => `${step} > `).join("");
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
    const marked = ran.filter(({ line }, at) => odd.has(line) && !odd.has(ran[at - 1]?.line));
    this.listing = source && new Listing(source, printer, new Set(marked.map(({ line }) => line)));
  }

  /** Its line of the list. */
  heading(): string {
    const { printer, suspect } = this;
    return `${this.rank}. ${printer.name(suspect)} ${printer.place(suspect)}  ${this.grounds()}`;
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

  /** Its call in a failing test, and `lines` lines of its source. */
  body(lines: number, width: number, otherTest?: string): string[] {
    const { printer, passing, listing } = this, moment = this.suspect.example?.moment;
    if (!moment || !listing || !lines) return [];
    const call = printer.call(moment.call, width * 1.5, { receiver: true });
    const from = otherTest ? `${otherTest} > ` : "";
    return [
      `[${this.rank}] ${from}${pathTo(printer, moment)}${call} [id=${printer.id(moment.call)}]`,
      ...listing.render(lines, width),
      ...(listing.source.hasSteps
        ? []
        : ["(No steps were recorded of this call, so other lines may not have run.)"]),
      ...(passing ? [`In a passing test: ${printer.call(passing, width)}`] : []),
    ];
  }
}
