import type { Call } from "../index/call.ts";
import { LONGEST_UPTIME } from "../scan/clock.ts";
import { explainNoMatch, type Filters, select } from "./filter.ts";
import { describeGaps, isIncomplete } from "./gaps.ts";
import { describeCut, listInFlight } from "./in_flight.ts";
import { withTrace } from "../index/open.ts";
import type { Allowance } from "./read.ts";
import { byText, startTallies, type Tally } from "./tally.ts";
import { countFitting } from "../../system/phrases.ts";
import { ThreadTally } from "./threads.ts";
import type { Trace } from "../index/trace.ts";
import type { Durations, FunctionStats, Stats, Timespan } from "./replies.ts";

/** Kept free in a reply for the notes about cut lists. */
const RESERVE = 300;

/** Counts and times the completed calls that match, by function and by thread. */
export function traceStats(
  path: string,
  filters: Filters,
  { signal, replyBudget = Infinity }: Allowance = {},
): Promise<Stats> {
  return withTrace(path, signal, async (trace) => {
    const selection = await select(trace, filters);
    const { span, matches, judgesUnrecorded, matchesDefinition } = selection;
    const tallies = startTallies(trace, span, (at) => judgesUnrecorded && matchesDefinition(at));
    const threads = new ThreadTally(trace);
    const [dates, uptimes] = [new TimeRange(), new TimeRange()];
    await trace.eachCompleted((call) => {
      if (!matches(call)) return;
      tallies[trace.functionOf(call).number].add(call);
      threads.add(call);
      if (call.started >= LONGEST_UPTIME) dates.add(call);
      else if (call.started >= 0) uptimes.add(call);
    });
    const called = tallies.filter((tally) => tally.calls > 0).sort((one, other) =>
      other.calls - one.calls || byText(one.traced.name, other.traced.name) ||
      byText(one.traced.file, other.traced.file)
    );
    const { busiest, count: threadCount } = await threads.finish(selection);
    const inFlight = await listInFlight(trace, selection, replyBudget / 4);
    const notes = [
      ...called.length === 0 ? await explainNoMatch(trace, filters) : [],
      ...describeGaps(trace, span),
      ...describeCut(inFlight),
      "Counts leave out calls in flight. A duration includes the calls beneath it.",
    ];
    const recorded = sum(called, (tally) => tally.completed);
    const stats: Stats = {
      path: trace.path,
      calls_parsed: trace.index.completed.length,
      malformed: trace.malformed,
      total_calls: sum(called, (tally) => tally.calls),
      unrecorded: sum(called, (tally) => tally.unrecorded),
      count_is_lower_bound: isIncomplete(trace, span) || called.some((one) => one.isLowerBound),
      runs: trace.index.runs.length,
      ...inFlight,
      function_count: called.length,
      by_function: [],
      thread_count: threadCount,
      by_thread: [],
      duration_seconds: durationsOf(called),
      timespan: (dates.count > 0 ? dates : uptimes).describe(trace, recorded),
      note: notes.join(" "),
    };
    stats.by_thread = busiest.slice(0, countFitting(busiest, replyBudget / 8));
    const functions = called.map(functionStats);
    const room = replyBudget - JSON.stringify(stats).length - RESERVE;
    stats.by_function = functions.slice(0, countFitting(functions, room));
    if (stats.by_function.length < called.length) {
      notes.push(
        `by_function lists the ${stats.by_function.length} most called of ${called.length}; ` +
          "filter by function or file for the others.",
      );
    }
    if (stats.by_thread.length < threadCount) {
      notes.push(
        `by_thread lists the ${stats.by_thread.length} busiest of ${threadCount}; ` +
          "filter by thread for another.",
      );
    }
    return { ...stats, note: notes.join(" ") };
  });
}

function functionStats(tally: Tally): FunctionStats {
  const { traced: { name, file, line }, result, raised, unknown, unrecorded } = tally;
  return {
    name,
    file,
    line,
    count: tally.calls,
    result,
    raised,
    unknown,
    ...(unrecorded > 0 ? { unrecorded } : {}),
    ...(tally.isLowerBound ? { count_is_lower_bound: true } : {}),
    duration_seconds: durationsOf([tally]),
  };
}

function durationsOf(tallies: Tally[]): Durations | null {
  const count = sum(tallies, (tally) => tally.timed);
  if (count === 0) return null;
  const total = sum(tallies, (tally) => tally.seconds);
  // Nine digits leave out the noise of adding floats.
  const tidy = (seconds: number): number =>
    Number(
      Math.max(-Number.MAX_SAFE_INTEGER, Math.min(seconds, Number.MAX_SAFE_INTEGER)).toPrecision(9),
    );
  return {
    min: tallies.reduce((least, tally) => Math.min(least, tally.shortest), Infinity),
    max: tallies.reduce((most, tally) => Math.max(most, tally.longest), -Infinity),
    mean: tidy(total / count),
    total: tidy(total),
    count,
  };
}

function sum(tallies: Tally[], of: (tally: Tally) => number): number {
  return tallies.reduce((total, tally) => total + of(tally), 0);
}

class TimeRange {
  count: number = 0;
  readonly #first = { started: Infinity, entry: 0 };
  readonly #last = { started: -Infinity, entry: 0 };

  add({ started, entry }: Call): void {
    this.count++;
    if (started < this.#first.started) {
      this.#first.started = started;
      this.#first.entry = entry;
    }
    if (started > this.#last.started) {
      this.#last.started = started;
      this.#last.entry = entry;
    }
  }

  describe(trace: Trace, calls: number): Timespan | null {
    if (this.count === 0) return null;
    return {
      first: trace.entryOf(this.#first).started,
      last: trace.entryOf(this.#last).started,
      seconds: (this.#last.started - this.#first.started) / 1e6,
      timestamps_parsed: this.count,
      timestamps_unparsed: calls - this.count,
    };
  }
}
