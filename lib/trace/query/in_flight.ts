import { BestCalls } from "./best.ts";
import type { Call } from "../index/call.ts";
import { select, type Selection } from "./filter.ts";
import { withTrace } from "../index/open.ts";
import { inFlightItems } from "./records.ts";
import { countFitting } from "../../system/phrases.ts";
import { holds, type RunChoice, type Trace } from "../index/trace.ts";
import type { InFlight } from "./replies.ts";

const MOST_LISTED = 200;

/** The calls of a trace, or of one run, that began and never ended. At most 200 are listed. */
export function callsInFlight(
  path: string,
  { run, signal }: { run?: RunChoice; signal?: AbortSignal } = {},
): Promise<InFlight> {
  return withTrace(
    path,
    signal,
    async (trace) => listInFlight(trace, await select(trace, { run })),
  );
}

/**
 * Lists the calls in flight in the selection's run, within `room` characters. No other filter
 * hides one, but a list that is cut keeps the matching ones, and the innermost and outermost.
 */
export async function listInFlight(
  trace: Trace,
  selection: Selection,
  room: number = Infinity,
): Promise<InFlight> {
  const newest = new BestCalls(MOST_LISTED);
  const oldest = new BestCalls(MOST_LISTED);
  let count = 0;
  await trace.eachInFlight((call) => {
    if (!holds(selection.span, call)) return;
    count++;
    const bonus = selection.matches(call) ? 2 ** 50 : 0;
    newest.offer(call, bonus + call.entry);
    oldest.offer(call, bonus - call.entry);
  });
  const byEntry = new Map<number, Call>();
  const outermost = oldest.calls();
  newest.calls().forEach((call, rank) => {
    byEntry.set(call.entry, call).set(outermost[rank].entry, outermost[rank]);
  });
  const calls = [...byEntry.values()].slice(0, MOST_LISTED);
  const items = await inFlightItems(trace, calls);
  const listed = calls.slice(0, countFitting(items, room))
    .map((call, rank) => ({ entry: call.entry, item: items[rank] }))
    .sort((one, other) => one.entry - other.entry).map(({ item }) => item);
  return { in_flight: listed, in_flight_count: count, in_flight_truncated: listed.length < count };
}

/** Says what the list of calls in flight leaves out, if anything. */
export function describeCut({ in_flight: listed, in_flight_count: count }: InFlight): string[] {
  if (listed.length === count) return [];
  return [
    `in_flight lists ${listed.length} of ${count}, the oldest and the newest; ` +
    "those that match the filters are listed before any other.",
  ];
}
