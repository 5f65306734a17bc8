import { refusals } from "../refusal.ts";
import { plural } from "../system/phrases.ts";
import { printable } from "../system/printable.ts";
import type { Call } from "../trace/index/call.ts";
import { callsAt, findLineages, type Lineage } from "../trace/index/lineage.ts";
import { withTraces } from "../trace/index/open.ts";
import type { RunChoice, Trace } from "../trace/index/trace.ts";
import {
  compare,
  type Comparison,
  isSampled,
  type Pair,
  type Side,
} from "../trace/query/diff/compare.ts";
import { type Difference, differencesOf, type Likeness } from "../trace/query/diff/first.ts";
import { findExtras } from "../trace/query/diff/unpaired.ts";
import { hasCutValues } from "../trace/query/filter.ts";
import { describeGaps } from "../trace/query/gaps.ts";
import type { Tally } from "../trace/query/tally.ts";
import { contrast } from "./call_phrases.ts";
import { CallPrinter, endingOf, FULL_WIDTH, showCallers, showName } from "./call_text.ts";
import { Fit } from "./fit.ts";

const LETTERS = ["A", "B"];
/** So many of the earliest differences are shown with their callers. */
const TRACED = 3;
const DOUBTS: Record<Likeness, string[]> = {
  equal: [],
  "partly unread": ["  (alike as far as recorded: part was cut or unread, and may differ)"],
  "other time": ["  (equal but for the time of the run)"],
  "other receiver": [],
};

/** What to compare. */
export interface DiffOptions {
  /** The trace of side B; the same trace unless given. */
  other?: string;
  /** The runs of A and B: each file's last, or the last two of one file, unless given. */
  run?: RunChoice;
  otherRun?: RunChoice;
  test?: string;
  /** The most characters that the reply may take. */
  budget: number;
  signal?: AbortSignal;
}

/** How two runs differ in their calls, whatever their ids, times, order and addresses. */
export function diffTraces(path: string, options: DiffOptions): Promise<string> {
  return withTraces([path, options.other ?? path], options.signal, async ([one, other]) => {
    const sides = chooseRuns(one, other, options).map(({ trace, span }) => (
      { trace, span: trace.narrow(span, options.test) }
    )) as Pair<Side>;
    const printers = sides.map(({ trace }) => new CallPrinter(trace)) as Pair<CallPrinter>;
    const comparisons = await compare(sides);
    const diverged = await differencesOf(sides, comparisons);
    const lineages = await findLineages(other, diverged.slice(0, TRACED).map((d) => d.calls[1]));
    const changed = comparisons.filter(hasOtherCalls)
      .sort((one, other) => firstChange(one, sides) - firstChange(other, sides));
    const examples = await findExamples(sides, changed);
    const callersOf = (call: Call, lineage: Lineage | undefined, width: number): string[] =>
      lineage?.callers.length
        ? [`   < ${showCallers(printers[1], call, lineage, width >> 1)}`]
        : [];
    const gaps = sides.flatMap(({ trace, span }, side) =>
      describeGaps(trace, span).map((gap) => `${LETTERS[side]}: ${gap}`)
    );
    if (comparisons.some(isSampled)) {
      gaps.push("Calls that were not recorded compare by count only.");
    }
    const isPartial = diverged.length === 0 && await hasCutValues(other, sides[1].span, true);
    if (isPartial) gaps.push("Values that were cut or unread compare only as far as recorded.");
    const heading = sides.map((side, at) => showSide(side, at, comparisons));

    const start = { diverged: 0, changed: 0, examples: 0, width: 60, firstWidth: 60 };
    const fit = new Fit(options.budget, start, (amounts) => {
      const lines = [...heading];
      if (diverged.length + changed.length === 0) {
        lines.push("No difference in the calls, their arguments or their outcomes.");
      } else if (diverged.length === 0) lines.push("Calls that began alike always ended alike.");
      diverged.slice(0, amounts.diverged).forEach((one, at, shown) => {
        const width = at < TRACED ? amounts.firstWidth : amounts.width;
        if (at === 0) {
          const how = shown.every(({ likeness }) => likeness === "equal") ? "EQUAL" : "LIKE";
          lines.push(
            "",
            `${how} ARGUMENTS, DIFFERENT OUTCOME: each function's first, earliest first`,
          );
        }
        lines.push(
          ...showDifference(one, printers, width),
          ...callersOf(one.calls[1], lineages[at], width),
        );
      });
      lines.push(...showRest(diverged.length - amounts.diverged));
      if (changed.length > 0) lines.push("", "CALLS THAT APPEARED, VANISHED OR CHANGED IN NUMBER");
      changed.slice(0, amounts.changed).forEach((one, at) => {
        lines.push(showChange(one));
        if (at >= amounts.examples || (isSampled(one) && one.tallies.every(Boolean))) return;
        for (const { side, call, lineage } of examples[at]) {
          lines.push(
            `  ${LETTERS[side]} only: ${printers[side].call(call, amounts.width)} [id=${
              printers[side].id(call)
            }]`,
            ...callersOf(call, lineage, amounts.width),
          );
        }
      });
      lines.push(...showRest(changed.length - amounts.changed));
      return [...lines, ...(gaps.length > 0 ? ["", ...gaps] : [])].join("\n");
    });
    fit.raise("diverged", Math.min(1, diverged.length));
    fit.raise("firstWidth", FULL_WIDTH, fit.room * 0.3);
    fit.raise("diverged", diverged.length, fit.room * 0.65);
    fit.raise("changed", changed.length, fit.room * 0.4);
    fit.raise("examples", fit.amounts.changed);
    fit.raise("diverged", diverged.length);
    fit.raise("changed", changed.length);
    fit.raise("examples", fit.amounts.changed);
    fit.raise("width", FULL_WIDTH);
    return fit.text();
  });
}

function chooseRuns(one: Trace, other: Trace, options: DiffOptions): Pair<Side> {
  const later = { trace: other, span: other.span(options.otherRun ?? "last") };
  if (options.other !== undefined || options.run !== undefined) {
    return [{ trace: one, span: one.span(options.run ?? "last") }, later];
  }
  const earlier = one.index.runs.findLast((run) => run.end <= later.span.start);
  if (earlier !== undefined) return [{ trace: one, span: earlier }, later];
  throw refusals.noEarlierRun(one.path, one.index.runs.length);
}

interface Example {
  side: number;
  call: Call;
  lineage?: Lineage;
}

/** For each function, a call of each side that the other did not make. */
async function findExamples(sides: Pair<Side>, changed: Comparison[]): Promise<Example[][]> {
  const examples = changed.map((): Example[] => []);
  for (const [side, { trace }] of sides.entries()) {
    const wanted = changed.flatMap(({ firstUnpaired }, at) =>
      firstUnpaired[side] ? [{ at, ...firstUnpaired[side] }] : []
    );
    const calls = await callsAt(trace, wanted.map(({ entry }) => entry));
    const extras = side ? await findExtras(sides, wanted.slice(0, TRACED)) : [];
    wanted.forEach(({ at }, n) => examples[at].push({ side, ...extras[n] ?? { call: calls[n] } }));
  }
  return examples;
}

function callsOf(tally: Tally | undefined): number {
  return tally?.calls ?? 0;
}

function hasOtherCalls(comparison: Comparison): boolean {
  const { tallies: [before, after], unpaired } = comparison;
  return callsOf(before) !== callsOf(after) || (unpaired[0] > 0 && !isSampled(comparison));
}

/** How far into its run the function's first unpaired call began, in bytes. */
function firstChange({ firstUnpaired }: Comparison, sides: Pair<Side>): number {
  const offsets = firstUnpaired.map((call, side) =>
    call ? call.entry - sides[side].span.start : 2 ** 53
  );
  return Math.min(...offsets);
}

function showSide({ trace, span }: Side, side: number, comparisons: Comparison[]): string {
  const calls = comparisons.reduce((sum, { tallies }) => sum + callsOf(tallies[side]), 0);
  const ending = endingOf(trace, trace.runsIn(span).at(-1));
  const parts = [printable(trace.path), trace.nameOf(span), plural(calls, "call"), ending?.status];
  return `${LETTERS[side]}: ${parts.filter(Boolean).join(", ")}`;
}

/** The second side's call, and then what came of it on each side, as far as that differs. */
export function showDifference(
  { calls, count, likeness }: Difference,
  printers: Pair<CallPrinter>,
  width: number,
  labels: string[] = LETTERS,
): string[] {
  const effects = calls.map((call, side) => printers[side].effects(call, FULL_WIDTH));
  let answers = calls.map((call, side) => {
    const own = effects[side].filter((effect) => !effects[1 - side].includes(effect));
    const lacks = own.length === 0 && effects[1 - side].length > effects[side].length;
    const ending = printers[side].ending(call, FULL_WIDTH) || " returned";
    return [ending, ...lacks ? ["no such change"] : own].join("; ");
  });
  if (answers[0] === answers[1]) {
    answers = calls.map((call, side) =>
      printers[side].state(call).changed.map(([name, value]) => ` left ${name}=${value}`).join(";")
    );
  }
  const receivers = calls.map((call, side) => printers[side].state(call).receiver ?? "");
  const isOther = likeness === "other receiver";
  const times = count > 1 ? `${count} calls differ` : "";
  return [
    ` ${printers[1].invocation(calls[1], width, { receiver: !isOther })}` +
    printers[1].tag(calls[1], times),
    ...DOUBTS[likeness],
    ...isOther
      ? [
        `  (on another receiver: ${contrast(receivers[0], receivers[1], width).join(" against ")})`,
      ]
      : [],
    ...contrast(answers[0], answers[1], Math.min(width * 2, width >= FULL_WIDTH ? width : 250))
      .map((answer, side) => `  ${labels[side]} ${answer.trimStart()}`),
  ];
}

function showChange({ tallies, unpaired }: Comparison): string {
  const { traced } = (tallies[1] ?? tallies[0])!;
  const [before, after] = tallies.map((one) => `×${callsOf(one)}${one?.isLowerBound ? "+" : ""}`);
  const change = callsOf(tallies[0]) === 0
    ? `appeared, ${after}`
    : callsOf(tallies[1]) === 0
    ? `vanished, was ${before}`
    : before === after
    ? `${after}, ${unpaired[1]} with other arguments`
    : `${before} in A, ${after} in B`;
  return ` ${showName(traced)}: ${change}${traced.file ? ` [${printable(traced.file)}]` : ""}`;
}

function showRest(functions: number): string[] {
  return functions > 0 ? [`… ${plural(functions, "more function")}: raise budget`] : [];
}
