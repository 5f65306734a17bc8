import { setTimeout as sleep } from "node:timers/promises";
import { refusals } from "../../refusal.ts";
import { ifPresent, stampOf } from "../../system/files.ts";
import type { Call } from "../../trace/index/call.ts";
import { type Filters, select } from "../../trace/query/filter.ts";
import { describeGaps } from "../../trace/query/gaps.ts";
import { traceMeantBy } from "../../trace/index/locate.ts";
import { testsNamed } from "../../trace/index/tests.ts";
import { withTrace } from "../../trace/index/open.ts";
import type { Query } from "../../trace/query/read.ts";
import { callRecords } from "../../trace/query/records.ts";
import { endingOf } from "../call_text.ts";
import type { Trace } from "../../trace/index/trace.ts";
import type { CallRecord } from "../../trace/query/replies.ts";

const POLL_MS = 100;
/** A call that stays open this long is told as in flight, and again when it ends. */
const PATIENCE_MS = 1000;
const BATCH = 2000;

/** A call as `read_trace` gives it. One in flight has the index -1 and no outcome yet. */
export type FollowedCall = Omit<CallRecord, "outcome_kind"> & {
  outcome_kind: CallRecord["outcome_kind"] | "in_flight";
};

/** What a trace has gained. */
export interface News {
  calls: FollowedCall[];
  notes: string[];
}

/** Gives the matching calls of a trace, and then those that it gains, until the signal ends it. */
export async function* followTrace(
  path: string,
  query: Omit<Query, "limit">,
  signal?: AbortSignal,
): AsyncGenerator<News> {
  if (query.nth !== undefined || query.cursor !== undefined) {
    throw refusals.pagingWhileFollowing();
  }
  const follower = new Follower(query, query.tail);
  let seen: string | undefined;
  while (!signal?.aborted) {
    const stamp = stampOfTrace(path);
    if (stamp === "") {
      if (seen !== "") {
        yield { calls: [], notes: [`Waiting for ${traceMeantBy(path)} to be written.`] };
      }
      follower.tail = undefined;
    } else if (stamp !== seen || follower.isBehind || follower.hasUntoldEntries) {
      try {
        yield await withTrace(path, signal, (trace) => follower.look(trace));
      } catch (error) {
        // A file that is removed or cut while it is read is met again on the next turn.
        const isRace = /rewritten|not found/.test(`${error}`) && stampOfTrace(path) !== stamp;
        if (!isRace) throw error;
      }
    }
    seen = stamp;
    if (stamp === "" || !follower.isBehind) await sleep(POLL_MS);
  }
}

function stampOfTrace(path: string): string {
  return stampOf(ifPresent(() => Deno.statSync(traceMeantBy(path))));
}

/** How far one trace has been told. */
class Progress {
  /** How many completed calls were looked at, and the last of them. */
  position = 0;
  last: Call | undefined;
  /** Entries before this offset were told if they were in flight. */
  told = 0;
  /** Entries before this offset were there at `markedAt`. */
  mark = 0;
  markedAt = -Infinity;
  endedRuns = 0;
  readonly gaps = new Set<string>();
}

class Follower {
  isBehind = false;
  hasUntoldEntries = false;
  #progress = new Progress();
  #index: Trace["index"] | undefined;
  /** Where the run began that was the last one at the first look. */
  #lastRunStart: number | undefined;

  constructor(readonly filters: Filters, public tail: number | undefined) {}

  async look(trace: Trace): Promise<News> {
    const notes: string[] = [];
    if (this.#index && this.#index !== trace.index && !await this.#continues(trace)) {
      notes.push("The trace was cut or replaced; reading it from its start.");
      this.#progress = new Progress();
      this.#lastRunStart = 0;
    }
    this.#index = trace.index;
    const matches = await this.#matcher(trace);
    const progress = this.#progress;
    if (this.tail !== undefined) progress.position = await startOfTail(trace, matches, this.tail);
    this.tail = undefined;
    const calls: Call[] = [];
    await trace.eachCompleted((call) => {
      if (matches(call)) calls.push(call.copy());
      return calls.length === BATCH;
    }, progress.position);
    const isFull = calls.length === BATCH;
    const position = isFull ? calls[BATCH - 1].index + 1 : trace.index.completed.length;
    const waiting = isFull ? [] : await this.#longInFlight(trace, matches);
    const records = await callRecords(trace, [...calls, ...waiting]);
    progress.position = position;
    progress.last = await completedAt(trace, position - 1);
    this.isBehind = isFull;
    return { calls: records, notes: isFull ? notes : [...notes, ...this.#remarks(trace)] };
  }

  /** A file that was only touched is indexed anew, and must not be printed anew. */
  async #continues(trace: Trace): Promise<boolean> {
    const { last, position } = this.#progress;
    const now = await completedAt(trace, position - 1);
    return last !== undefined && now?.key === last.key && now.exit === last.exit &&
      Object.is(now.started, last.started);
  }

  async #matcher(trace: Trace): Promise<(call: Call) => boolean> {
    const { run, test } = this.filters;
    if (test && testsNamed(trace.index.tests.all, test).length === 0) return () => false;
    const isAwaited = typeof run === "number" && run > trace.index.runs.length;
    const isLast = run === "last";
    const { matches } = await select(trace, {
      ...this.filters,
      run: isAwaited || isLast ? undefined : run,
    });
    const from = isLast ? this.#lastRunStart ??= trace.span("last").start : 0;
    return (call) => !isAwaited && call.entry >= from && matches(call);
  }

  async #longInFlight(trace: Trace, matches: (call: Call) => boolean): Promise<Call[]> {
    const progress = this.#progress;
    const calls: Call[] = [];
    if (performance.now() - progress.markedAt >= PATIENCE_MS) {
      const { told, mark } = progress;
      await trace.eachInFlight((call) => {
        if (call.entry >= told && call.entry < mark && matches(call)) calls.push(call.copy());
      });
      progress.told = mark;
      progress.mark = trace.index.consumed;
      progress.markedAt = performance.now();
    }
    this.hasUntoldEntries = progress.told < trace.index.consumed;
    return calls.sort((one, other) => one.entry - other.entry);
  }

  /** Each kind of gap once, and how the newest run ended. */
  #remarks(trace: Trace): string[] {
    const progress = this.#progress;
    const notes: string[] = [];
    const { lastLine, runs, malformed, definitions } = trace.index;
    // A torn last line is being written, and a trace without calls has only just begun.
    if (lastLine !== "torn" && (malformed > 0 || definitions.all.length > 0)) {
      for (const gap of describeGaps(trace, trace.span())) {
        const [sentence] = gap.split(/(?<=\.) /);
        const kind = sentence.replace(/at least |\d+|s\b/g, "");
        if (!progress.gaps.has(kind)) notes.push(sentence);
        progress.gaps.add(kind);
      }
    }
    const ended = runs.findLast((run) => run.exec !== undefined);
    if (ended !== undefined && ended.number > progress.endedRuns) {
      const { command, status } = endingOf(trace, ended)!;
      notes.push(`Run ${ended.number} (${command}) ${status}.`);
      progress.endedRuns = ended.number;
    }
    return notes;
  }
}

async function completedAt(trace: Trace, position: number): Promise<Call | undefined> {
  let found: Call | undefined;
  if (position >= 0) await trace.eachCompleted((call) => Boolean(found = call.copy()), position);
  return found;
}

/** The position of the first of the last `count` matching calls. */
async function startOfTail(
  trace: Trace,
  matches: (call: Call) => boolean,
  count: number,
): Promise<number> {
  const positions: number[] = [];
  let matched = 0;
  await trace.eachCompleted((call) => {
    if (count > 0 && matches(call)) positions[matched++ % count] = call.index;
  });
  return positions[matched < count ? 0 : matched % count] ?? trace.index.completed.length;
}
