import { Refusal } from "../refusal.ts";
import { printable } from "../system/printable.ts";
import type { Call } from "../trace/index/call.ts";
import {
  compare,
  type Comparison,
  endOrder,
  isSampled,
  type Pair,
  type Side,
} from "../trace/query/diff/compare.ts";
import { differInTime } from "../trace/query/diff/values.ts";
import { Fit } from "./fit.ts";
import { describeGaps } from "../trace/query/gaps.ts";
import { findLineages } from "../trace/index/lineage.ts";
import { withTraces } from "../trace/index/open.ts";
import { CallPrinter, endingOf, FULL_WIDTH, showCallers, showName } from "./call_text.ts";
import type { Tally } from "../trace/query/tally.ts";
import { clip, plural } from "../system/phrases.ts";
import type { RunChoice, Trace } from "../trace/index/trace.ts";

const LETTERS = ["A", "B"];
/** So many of the earliest differences are shown with their callers. */
const TRACED = 3;

/** What to compare. */
export interface DiffOptions {
  /** The trace of side B; the same trace unless given. */
  other?: string;
  /** The runs of A and B: each file's last, or the last two of one file, unless given. */
  run?: RunChoice;
  otherRun?: RunChoice;
  /** The most characters that the reply may take. */
  budget: number;
  signal?: AbortSignal;
}

/** How two runs differ in their calls, whatever their ids, times, order and addresses. */
export function diffTraces(path: string, options: DiffOptions): Promise<string> {
  return withTraces([path, options.other ?? path], options.signal, async ([one, other]) => {
    const sides = chooseSides(one, other, options);
    const spell = sides.map(({ trace }) => new CallPrinter(trace)) as Pair<CallPrinter>;
    const comparisons = await compare(sides);
    const diverged = comparisons.filter((one) => one.divergence).sort((one, other) =>
      Number(tookTheTime(one, spell)) - Number(tookTheTime(other, spell)) ||
      endOrder(one.divergence![1]) - endOrder(other.divergence![1])
    );
    const changed = comparisons.filter(hasOtherCalls)
      .sort((one, other) => firstChange(one, sides) - firstChange(other, sides));
    const traced = [
      ...diverged.slice(0, TRACED).map((one) => one.divergence![1]),
      ...changed.slice(0, TRACED).flatMap((one) => one.firstUnpaired[1] ?? []),
    ];
    const lineages = await findLineages(other, traced);
    const callersOf = (call: Call | undefined, width: number): string[] => {
      const { callers = [], isCut = false } = lineages[traced.indexOf(call!)] ?? {};
      const nearest = (caller: Call, distance: number): string | undefined =>
        distance === 0 ? spell[1].invocation(caller, width >> 1) : undefined;
      return callers.length ? [`   < ${showCallers(spell[1], callers, isCut, nearest, 6)}`] : [];
    };
    const gaps = sides.flatMap(({ trace, span }, side) =>
      describeGaps(trace, span).map((gap) => `${LETTERS[side]}: ${gap}`)
    );
    if (comparisons.some(isSampled)) {
      gaps.push("Calls that were not recorded compare by count only.");
    }
    const heading = sides.map((side, at) => showSide(side, at, comparisons));

    const start = { diverged: 0, changed: 0, examples: 0, width: 60, firstWidth: 60 };
    const fit = new Fit(options.budget, start, (amounts) => {
      const lines = [...heading];
      if (diverged.length + changed.length === 0) {
        lines.push("No difference in the calls, their arguments or their outcomes.");
      } else if (diverged.length === 0) lines.push("Equal arguments always gave the same outcome.");
      else {lines.push(
          "",
          "EQUAL ARGUMENTS, DIFFERENT OUTCOME: each function's first, earliest first",
        );}
      diverged.slice(0, amounts.diverged).forEach((one, at) => {
        const width = at < TRACED ? amounts.firstWidth : amounts.width;
        lines.push(...showDivergence(one, spell, width), ...callersOf(one.divergence![1], width));
      });
      lines.push(...showRest(diverged.length - amounts.diverged));
      if (changed.length > 0) lines.push("", "CALLS THAT APPEARED, VANISHED OR CHANGED IN NUMBER");
      changed.slice(0, amounts.changed).forEach((one, at) => {
        lines.push(showChange(one));
        if (at >= amounts.examples || (isSampled(one) && one.tallies.every(Boolean))) return;
        one.firstUnpaired.forEach((call, side) => {
          if (call) lines.push(`  ${LETTERS[side]} only: ${spell[side].call(call, amounts.width)}`);
        });
        lines.push(...callersOf(one.firstUnpaired[1], amounts.width));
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

function chooseSides(one: Trace, other: Trace, options: DiffOptions): Pair<Side> {
  const later = { trace: other, span: other.span(options.otherRun ?? "last") };
  if (options.other !== undefined || options.run !== undefined) {
    return [{ trace: one, span: one.span(options.run ?? "last") }, later];
  }
  const earlier = one.index.runs.findLast((run) => run.end <= later.span.start);
  if (earlier !== undefined) return [{ trace: one, span: earlier }, later];
  throw new Refusal(
    `${one.path} holds ${plural(one.index.runs.length, "run")} and no earlier one to compare ` +
      "with. Name a second trace as other, or run the program again with execute or run.",
  );
}

/** Whether the arguments held the time of each run, which may be why the outcomes differ. */
function tookTheTime({ divergence }: Comparison, [one, other]: Pair<CallPrinter>): boolean {
  const [before, after] = divergence!;
  return differInTime(one.arguments(before, FULL_WIDTH), other.arguments(after, FULL_WIDTH));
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

function showDivergence(comparison: Comparison, spell: Pair<CallPrinter>, width: number): string[] {
  const { divergence, diverged } = comparison;
  const calls = divergence!;
  const endings = calls.map((call, side) => spell[side].ending(call, FULL_WIDTH) || " returned");
  // Two long values are shown from a little before the point where they part.
  let same = 0;
  while (same < endings[0].length && endings[0][same] === endings[1][same]) same++;
  const from = width >= FULL_WIDTH || same < width ? 0 : same - (width >> 1);
  const shown = endings.map((ending) =>
    clip(from > 0 ? ` …${ending.slice(from).replace(/^[\udc00-\udfff]/, "")}` : ending, width * 2)
  );
  const times = diverged > 1 ? `${diverged} calls differ` : "";
  return [
    ` ${spell[1].invocation(calls[1], width)}${spell[1].tag(calls[1], times)}`,
    ...(tookTheTime(comparison, spell) ? ["  (equal but for the time of the run)"] : []),
    ...shown.map((ending, side) => `  ${LETTERS[side]}${ending}`),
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
