import { printable } from "../../system/printable.ts";
import { type RunEnding, showName } from "../call_text.ts";
import { isIncomplete } from "../../trace/query/gaps.ts";
import type { Tally } from "../../trace/query/tally.ts";
import { clip, plural } from "../../system/phrases.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import { showTestCounts } from "./tests.ts";
import type { Section } from "./section.ts";
import type { Coverage, SourceFunction } from "../../trace/query/replies.ts";

// deno-lint-ignore no-control-regex
const COLOUR_CODES = /\x1b\[[\d;]*m/g;

/** The first lines: how the run ended, and how much it did. */
export function renderHeading(
  trace: Trace,
  span: Span,
  ending: RunEnding | undefined,
  tallies: Tally[],
  expected: number,
  width: number,
): string[] {
  const total = (of: (tally: Tally) => number): number =>
    tallies.reduce((sum, tally) => sum + of(tally), 0);
  const calls = total((tally) => tally.calls);
  const name = trace.nameOf(span);
  const number = /^run (\d+)/.exec(name)?.[1];
  const how = ending
    ? `\`${clip(ending.command, width)}\` ${ending.status}.`
    : "No exit status is recorded.";
  const lines = [name ? `In ${name}${number ? ` (query with run=${number})` : ""}: ${how}` : how];
  if (trace.runsIn(span).every(({ isRerun }) => isRerun) && number) {
    lines.push(`This is the second pass of why; the whole suite is run=${Number(number) - 1}.`);
  }
  lines.push(...showTestCounts(trace.testsIn(span)));
  if (calls > 0) {
    lines.push(
      `${tallies.some((tally) => tally.isLowerBound) ? "At least " : ""}${plural(calls, "call")} ` +
        `of ${plural(total((tally) => Math.sign(tally.calls)), "function")}: ` +
        `${total((tally) => tally.raised)} raised, ${total((tally) => tally.inFlight)} in flight.` +
        (expected > 0 ? ` Not listed: ${plural(expected, "exception")} inside passing tests.` : ""),
    );
  } else if (
    trace.functions.length > 0 && number && !span.tests && !isIncomplete(trace, span) &&
    trace.runsIn(span)[0].gaps.size === 0
  ) {
    lines.push("No wrapped code ran in this run. For the others: trace_digest run=all");
  }
  return lines;
}

/** The last lines of what a failed command printed, if it did. */
export function lastOutput(ending: RunEnding | undefined): { label: string; lines: string[] } {
  const label = ending?.stderr.trim() ? "stderr" : "stdout";
  const lines = (ending?.failed ? ending[label] : "").slice(-4000).replace(COLOUR_CODES, "")
    .split(/[\r\n]+/).map((line) => line.trim().replace(/([=_-])\1{3,}/g, "$1$1$1"))
    .filter(Boolean).slice(-3).map((line) => printable(clip(line, 200)));
  return { label, lines };
}

/** Shows `amount` of the functions that may have run unseen, under the reason for each. */
export function renderNotObserved(unseen: Coverage["not_wrapped"], amount: number): Section {
  if (unseen.length === 0) return { lines: [] };
  if (amount === 0) return { lines: [], stub: `${unseen.length} not observed (trace_coverage)` };
  const lines = [...Map.groupBy(unseen.slice(0, amount), ({ reason }) => reason)]
    .map(([reason, all]) => `${all.map(showName).join(", ")}: ${printable(clip(reason, 300))}`);
  if (amount < unseen.length) lines.push(`… ${unseen.length - amount} more: trace_coverage`);
  return { lines: ["NOT OBSERVED (they may have run)", ...lines] };
}

/** Shows `amount` of the functions that were never called. */
export function renderNeverCalled(
  never: SourceFunction[] | undefined,
  unwrapped: number,
  amount: number,
): Section {
  if (never === undefined) return { lines: [], stub: "what was never called (trace_coverage)" };
  const unknown = unwrapped > 0 ? [`${unwrapped} not wrapped, so not seen`] : [];
  if (amount === 0) {
    const parts = [...(never.length > 0 ? [`${never.length} never called`] : []), ...unknown];
    return {
      lines: [],
      stub: parts.length > 0 ? `${parts.join(", ")} (trace_coverage)` : undefined,
    };
  }
  const lines = [...Map.groupBy(never.slice(0, amount), (one) => one.file)]
    .map(([file, functions]) => `${printable(file ?? "")}: ${functions.map(showName).join(", ")}`);
  const rest = [...(amount < never.length ? [`${never.length - amount} more`] : []), ...unknown];
  if (rest.length > 0) lines.push(`… ${rest.join("; ")}: trace_coverage`);
  return { lines: ["NEVER CALLED", ...lines] };
}
