import { refusals } from "../../refusal.ts";
import type { Call } from "../index/call.ts";
import { explainNoMatch, type Filters, select, type Selection } from "./filter.ts";
import { nthCall } from "./find_call.ts";
import { describeGaps, sumUnrecorded, unrecordedCalls } from "./gaps.ts";
import { describeCut, listInFlight } from "./in_flight.ts";
import { withTrace } from "../index/open.ts";
import { callRecords } from "./records.ts";
import { clip, countFitting } from "../../system/phrases.ts";
import type { Trace } from "../index/trace.ts";
import type { CallRecord, Page } from "./replies.ts";

const LONGEST_PAGE = 1000;
/** Kept free in a reply for its cursor, its counts and a word about an early end. */
const RESERVE = 300;

/** Which calls to read. */
export interface Query extends Filters {
  /** Only the nth match in order of start: 1 is the first and -1 the last. */
  nth?: number;
  tail?: number;
  cursor?: string;
  limit: number;
  /** With it, a page holds a line for each call in place of its record. */
  toLines?(trace: Trace, calls: Call[]): string[];
}

/** What an adapter allows one question. */
export interface Allowance {
  signal?: AbortSignal;
  /** The most characters that the reply may take as JSON. */
  replyBudget?: number;
}

/** Reads one page of the completed calls that match, in order of completion. */
export function readTrace(
  path: string,
  query: Query,
  { signal, replyBudget = Infinity }: Allowance = {},
): Promise<Page> {
  return withTrace(path, signal, async (trace) => {
    const selection = await select(trace, query);
    const { matched, calls, hasMore, notes } = query.nth === undefined
      ? await findPage(trace, selection, query)
      : await findNth(trace, selection, query.nth);
    const inFlight = await listInFlight(trace, selection, replyBudget / 4);
    const unrecorded = unrecordedCalls(trace, selection.span, selection.matchesDefinition);
    if (matched === 0) notes.push(...await explainNoMatch(trace, query));
    notes.push(...describeGaps(trace, selection.span), ...describeCut(inFlight));
    const page: Page = {
      path: trace.path,
      calls_parsed: trace.index.completed.length,
      malformed: trace.malformed,
      matched,
      unrecorded: sumUnrecorded(unrecorded).count,
      returned: 0,
      next_cursor: null,
      ...inFlight,
      records: [],
      note: notes.join(" "),
    };
    const room = replyBudget - JSON.stringify(page).length - RESERVE;
    const lines = query.toLines?.(trace, calls);
    const records = lines ? [] : await callRecords(trace, calls);
    const fitting = countFitting(lines ?? records, room);
    // A page always moves on, if need be with its one record cut short.
    const returned = Math.min(calls.length, Math.max(1, fitting));
    if (returned < calls.length) notes.push("The page ends early to fit the reply.");
    return {
      ...page,
      returned,
      next_cursor: hasMore || returned < calls.length ? cursorAfter(calls[returned - 1]) : null,
      records: records.slice(0, returned).map((record) => fitting ? record : shortened(record)),
      ...lines && { lines: lines.slice(0, returned) },
      note: notes.join(" "),
    };
  });
}

interface Found {
  matched: number;
  calls: Call[];
  hasMore: boolean;
  notes: string[];
}

async function findPage(trace: Trace, selection: Selection, query: Query): Promise<Found> {
  const limit = Math.max(1, Math.min(LONGEST_PAGE, query.limit));
  const from = query.cursor ? await positionOf(trace, query.cursor) : 0;
  const calls: Call[] = [];
  let skipped = 0;
  let matched = 0;
  let hasMore = false;
  const collect = (call: Call): void => {
    if (!selection.matches(call) || matched++ < skipped || call.index < from) return;
    if (calls.length < limit) calls.push(call.copy());
    else hasMore = true;
  };
  // A cursor is already inside the tail, wherever the tail of a grown trace would now begin.
  if (query.tail !== undefined && !query.cursor) {
    skipped = Infinity;
    await trace.eachCompleted(collect);
    [skipped, matched] = [matched - query.tail, 0];
  }
  await trace.eachCompleted(collect);
  return { matched, calls, hasMore, notes: [] };
}

async function findNth(trace: Trace, { span, matches }: Selection, nth: number): Promise<Found> {
  const { call, count: matched } = await nthCall(trace, span, matches, nth);
  const found: Found = { matched, calls: [], hasMore: false, notes: [] };
  if (!call) {
    return { ...found, notes: [`There is no call ${nth}: ${matched} recorded calls match.`] };
  }
  if (call.index >= 0) return { ...found, calls: [call] };
  return { ...found, notes: [`Call ${nth} is in flight, with id ${trace.entryOf(call).id}.`] };
}

/** A cursor names the last call of its page, so it cannot be taken for one of another trace. */
function cursorAfter(call: Call): string {
  return `${call.index}-${(call.key >>> 0).toString(36)}`;
}

async function positionOf(trace: Trace, cursor: string): Promise<number> {
  const index = Number(/^(\d{1,15})-\w{1,7}$/.exec(cursor)?.[1] ?? Infinity);
  let fits = false;
  if (index < trace.index.completed.length) {
    await trace.eachCompleted((call) => {
      fits = cursorAfter(call) === cursor;
      return true;
    }, index);
  }
  if (fits) return index + 1;
  throw refusals.invalidCursor();
}

function shortened(record: CallRecord): CallRecord {
  const cut = Object.entries(record).filter(([, value]) => !value || typeof value !== "object")
    .map(([key, value]) => [key, typeof value === "string" ? clip(value, 200) : value]);
  return { ...Object.fromEntries(cut), params: null, values: [], changed: {}, yielded: null };
}
