import { Call } from "../../trace/index/call.ts";
import type { Timeline } from "./timeline.ts";
import type { Failures } from "./failures.ts";

/** What a browser still opens at once: calls of any kind, and with failures and their callers. */
const [MOST_ORDINARY, MOST_CALLS] = [50_000, 250_000];
/** Bytes of the calls' records, which bounds the text that the page has to unpack. */
const MOST_TEXT = 32e6;
/** Each chosen call brings this many of its callers. */
const MOST_CALLERS = 100;
/** The foremost failures keep the calls just before and after them. */
const [MOST_SURROUNDED, NEIGHBOURS] = [50, 50];

/** Rows that the page points to, or opens on. */
export interface Wanted {
  foremost: number[];
  inFailedTests: number[];
  /** The first and the slowest call of each function. */
  examples: number[];
}

/** Marks the rows that the page holds, within `share` of the limits. The others are folded. */
export function chooseCalls(
  timeline: Timeline,
  failures: Failures,
  { foremost, inFailedTests, examples }: Wanted,
  share: number,
): Uint8Array {
  const { trace, starts, ends } = timeline;
  const kept = new Uint8Array(timeline.size);
  const call = new Call();
  let [count, text] = [0, 0];
  /** Takes rows until `most` more calls are held. */
  const take = (rows: Iterable<number>, most: number): void => {
    const limit = Math.min(count + most * share, MOST_CALLS * share);
    for (let row of rows) {
      if (count >= limit || text >= MOST_TEXT * share) return;
      for (let step = 0; row >= 0 && !kept[row] && step <= MOST_CALLERS; step++) {
        const { args, kwargs, id } = trace.entryOf(timeline.at(row, call));
        text += id.length + args.length + kwargs.length + trace.outcomeOf(call).length;
        kept[row] = 1;
        count++;
        row = timeline.parents[row];
      }
    }
  };
  take(foremost, MOST_ORDINARY);
  take(failures.groups.flatMap(({ first, last }) => [first, last]), MOST_CALLS / 5);
  take(fromBothEnds(failures.inFlight), MOST_CALLS / 5);
  take(fromBothEnds(inFailedTests), MOST_ORDINARY / 2);
  take(examples, MOST_ORDINARY / 5);
  take(fromBothEnds(failures.raised), Infinity);
  take(fromBothEnds(failures.inFlight), Infinity);
  const rows = new Int32Array(timeline.size).map((_, row) => row);
  for (const { last } of failures.groups.slice(0, MOST_SURROUNDED)) {
    take(rows.subarray(Math.max(0, last - NEIGHBOURS), last + NEIGHBOURS), MOST_ORDINARY);
  }
  if (timeline.size > MOST_ORDINARY * share) {
    const lengths = ends.map((end, row) => end - starts[row]).sort();
    const long = lengths[timeline.size - Math.ceil(MOST_ORDINARY * share / 5)];
    take(rows.filter((row) => ends[row] - starts[row] > long), MOST_ORDINARY / 5);
  }
  take(fromBothEnds(rows), MOST_ORDINARY - count / share);
  return kept;
}

function* fromBothEnds(rows: ArrayLike<number>): Generator<number> {
  for (let first = 0, last = rows.length - 1; first <= last; first++, last--) {
    yield rows[last];
    yield rows[first];
  }
}
