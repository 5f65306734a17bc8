import { printable } from "../../system/printable.ts";
import { Call, OUTCOMES } from "../../trace/index/call.ts";
import { printedId } from "../../trace/query/find_call.ts";
import { FULL_WIDTH, showEnding } from "../call_phrases.ts";
import { CallPrinter } from "../call_text.ts";
import { textOfCall } from "../export/call_text.ts";
import type { Calls, Extra, Kind, ReportData } from "./data.ts";
import type { Failures } from "./failures.ts";
import { placeOf } from "./functions.ts";
import type { Timeline } from "./timeline.ts";
import type { Tracks } from "./tracks.ts";

/** Notes and effects cut values to about this, until the reader asks for the whole. */
export const VALUE_WIDTH = 60;
const KINDS: Kind[] = [...OUTCOMES, "failed", "skip"];

/** The calls that the page holds. It numbers them in order of entry. */
export interface Held {
  timeline: Timeline;
  /** The row of each number, and the number of each row; -1 for one that is folded. */
  rows: number[];
  numbers: Int32Array;
  /** -1 for a call that is folded, or is not in the timeline. */
  numberOf(call: Call | undefined): number;
}

/** The calls, as the page has them. */
export type Gathered = Pick<ReportData, "kinds" | "calls" | "extras" | "definitions" | "failures">;

/** Numbers the kept rows. */
export function numberCalls(timeline: Timeline, kept: Uint8Array): Held {
  const rows: number[] = [];
  const numbers = new Int32Array(kept).map((isKept, row) => isKept ? rows.push(row) - 1 : -1);
  const numberOf = (call: Call | undefined): number =>
    (call && numbers[timeline.rowOf(call)]) ?? -1;
  return { timeline, rows, numbers, numberOf };
}

/** Reads the held calls from the trace. */
export function gatherCalls(
  held: Held,
  tracks: Tracks,
  { groups, caught, beneath }: Failures,
  known: Pick<Calls, "group" | "source">,
): Gathered {
  const { timeline, rows, numbers } = held, { trace, starts, ends } = timeline, view = new Call();
  const column = <Value>(read: (call: Call, row: number) => Value): Value[] =>
    rows.map((row) => read(timeline.at(row, view), row));
  const texts = column((call) => textOfCall(trace, call));
  const definitions: ReportData["definitions"] = [], positions: number[] = [];
  const calls: Calls = {
    ...known,
    ...callersOf(held),
    id: column((call, row) => printedId(texts[numbers[row]].id, call)),
    definition: column((call) =>
      positions[call.definition] ??= definitions.push({
        ...placeOf(trace.definitionOf(call)),
        function: trace.functionOf(call).number,
        minimal: trace.definitionOf(call).minimal,
      }) - 1
    ),
    kind: column((call) => KINDS.indexOf(kindOf(call))),
    failedBeneath: rows.map((row) => beneath[row]),
    late: column((call) => Number(call.late)),
    args: texts.map(({ named }) => named.flat().map(printable)),
    ending: column(({ outcome: kind, isSkip }, row) => {
      const { outcome } = texts[numbers[row]];
      return showEnding({ values: [], kind, outcome, isSkip }, FULL_WIDTH).trimStart();
    }),
    began: texts.map(({ started }) => printable(started)),
    seconds: column(({ duration }) => Number.isNaN(duration) ? null : duration),
    track: rows.map(tracks.trackOf),
    start: rows.map(tracks.startOf),
    length: rows.map((row) => ends[row] - starts[row]),
  };
  const failures = groups.filter(({ last }) => numbers[last] >= 0)
    .map(({ last, count }) => ({ call: numbers[last], others: count - 1 }));
  return { kinds: KINDS, calls, extras: extrasOf(held, caught), definitions, failures };
}

function kindOf({ outcome, isSkip, hasFailed }: Call): Kind {
  return isSkip ? "skip" : hasFailed && outcome === "result" ? "failed" : outcome;
}

/** Counts each folded call under its nearest held caller. */
function callersOf({ timeline, numbers }: Held): Pick<Calls, "parent" | "skipped" | "folded"> {
  const parent: number[] = [], skipped: number[] = [], folded: number[] = [];
  /** For each row, its own number or that of its nearest held caller, and how far that is. */
  const nearest = numbers.slice(), distances = new Int32Array(timeline.size);
  timeline.parents.forEach((caller, row) => {
    const [above, distance] = caller < 0 ? [-1, 0] : [nearest[caller], distances[caller]];
    if (numbers[row] >= 0) {
      parent.push(above);
      skipped.push(distance);
      folded.push(0);
    } else {
      nearest[row] = above;
      distances[row] = distance + 1;
      if (above >= 0) folded[above]++;
    }
  });
  return { parent, skipped, folded };
}

function extrasOf({ timeline, rows }: Held, caught: Failures["caught"]): Record<number, Extra> {
  const { trace } = timeline, extras: Record<number, Extra> = {}, call = new Call();
  const printer = new CallPrinter(trace);
  rows.forEach((row, number) => {
    if (caught.has(row)) extras[number] = { caught: caught.get(row) };
    if (!timeline.at(row, call).hasState && kindOf(call) !== "failed") return;
    const { receiver } = printer.state(call), effects = printer.effects(call, VALUE_WIDTH);
    const wholeEffects = printer.effects(call, FULL_WIDTH);
    const self = printable(trace.definitionOf(call).self ?? "self");
    extras[number] = {
      ...extras[number],
      ...receiver !== undefined && { receiver: [self, printable(receiver)] },
      ...effects.length > 0 && { effects },
      ...wholeEffects.join() !== effects.join() && { wholeEffects },
    };
  });
  return extras;
}
