import { namesFunction } from "../../instrument/names.ts";
import { refusals } from "../../refusal.ts";
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import type { Call } from "../index/call.ts";
import { offerNames } from "../index/names.ts";
import { isAtFault, withParents } from "../index/tests.ts";
import { type RunChoice, type Span, type Trace, withinTests } from "../index/trace.ts";
import { hashText } from "../scan/hash.ts";
import { BestCalls } from "./best.ts";

/** Calls are counted by stretches of the file of this size, to find the nth in little memory. */
const STRETCH_BYTES = 2 ** 18;

/** How a user names one call. */
export interface CallChoice {
  call_id?: string;
  /** A function's name, or its last parts. */
  name?: string;
  /** By start: 1 is the first and -1 the last. */
  nth?: number;
  test?: string;
  /** The last run unless given; for a name that it lacks, any. */
  run?: RunChoice;
}

/** The call that was meant. One found by name is the `nth` of `count`. */
export interface FoundCall {
  call: Call;
  nth: number;
  count: number;
}

/** The id to print for a call. Where its own is missing or unfit to print, its place stands in. */
export function printedId(id: string, { entry }: Pick<Call, "entry">): string {
  return id !== "" && id === printable(clip(id, 200)) ? id : `at:${entry}`;
}

/** The call that a printed id names, in any run. A test's id names its first call. */
export async function callWithId(trace: Trace, printed: string): Promise<Call | undefined> {
  const id = bareId(printed), keys = [hashText(printed), hashText(id)];
  const entry = Number(/^at:(\d+)$/.exec(id)?.[1] ?? -1);
  const test = trace.index.tests.numberOf(keys[1]) || -1;
  const best = new BestCalls(1);
  await trace.eachCall(trace.span(), (call) => {
    const isIt = call.key === keys[0] || call.key === keys[1] || call.entry === entry;
    if (isIt || call.test === test) best.offer(call, isIt ? 1 : -call.entry);
    return isIt;
  });
  return best.calls()[0];
}

/** An id without the words that stand round it in a reply. */
function bareId(printed: string): string {
  return printed.trim().replace(/^\[?(call_)?id=(.*?)\]?$/, "$2");
}

/**
 * Finds a call by its id, by its function, or as the first call of a test. Of several calls, and
 * without `nth`, it takes the first of those that tell most: with lines, in a failing test, failed.
 */
export async function findCall(trace: Trace, choice: CallChoice): Promise<FoundCall> {
  const { call_id: id, name, nth, test, run } = choice;
  if (id) {
    const call = await callWithId(trace, id);
    if (call) return { call, nth: 1, count: 1 };
    throw refusals.noSuchCallId(id);
  }
  if (!name && !test) throw refusals.noCallChosen();
  const named = name ? definitionsNamed(trace, name) : undefined;
  const matches = (call: Call): boolean => named?.[call.definition] ?? true;
  let span = trace.span(run, test);
  if (run === undefined) {
    // The latest run that has such a call.
    const latest = new BestCalls(1);
    await trace.eachCall(span, (call) => void (matches(call) && latest.offer(call, call.entry)));
    const [{ entry } = { entry: 0 }] = latest.calls();
    const { start, end } = trace.index.runs.find(({ end }) => entry < end) ?? span;
    span = { start, end, tests: span.tests };
  }
  const rank = nth ?? (name ? await mostTelling(trace, span, matches) : 1);
  const { call, count } = await nthCall(trace, span, matches, rank);
  if (call) return { call, nth: rank > 0 ? rank : count + rank + 1, count };
  const what = printable([name && `of ${name}`, test && `in ${test}`].filter(Boolean).join(" "));
  throw count === 0 ? refusals.noSuchCall(what) : refusals.nthTooLarge(rank, count, what);
}

/** Which definitions have this name or, if none has, end in it. It refuses an unknown name. */
function definitionsNamed(trace: Trace, asked: string): boolean[] {
  const names = trace.index.definitions.all.map(({ name }) => name);
  const isExact = names.includes(asked);
  const named = names.map((name) => isExact ? name === asked : namesFunction(asked, name));
  if (named.includes(true)) return named;
  throw refusals.noSuchName(offerNames("function", asked, names));
}

async function mostTelling(
  trace: Trace,
  span: Span,
  matches: (call: Call) => boolean,
): Promise<number> {
  const { tests } = withinTests(
    span,
    trace.index.tests.all.filter((test) => withParents(test).some(isAtFault)),
  );
  const best = new BestCalls(1);
  await trace.eachCall(span, (call) => {
    if (!matches(call)) return;
    const worth = Number(trace.index.steps.has(call.key)) * 4 +
      Number(tests!.has(call.test)) * 2 + Number(call.hasFailed || call.exit < 0);
    best.offer(call, worth * 2 ** 48 - call.entry);
  });
  const [{ entry } = { entry: 0 }] = best.calls();
  let rank = 1;
  await trace.eachCall(span, (call) => void (call.entry < entry && matches(call) && rank++));
  return rank;
}

/** The nth match by start, if there is one, and how many match. */
export async function nthCall(
  trace: Trace,
  span: Span,
  matches: (call: Call) => boolean,
  nth: number,
): Promise<{ call?: Call; count: number }> {
  if (nth === 0) throw refusals.nthIsZero();
  const stretchOf = (call: Call): number => Math.floor(call.entry / STRETCH_BYTES);
  const counts = new Uint32Array(Math.floor(trace.index.consumed / STRETCH_BYTES) + 1);
  await trace.eachCall(span, (call) => void (matches(call) && counts[stretchOf(call)]++));
  const count = counts.reduce((sum, each) => sum + each, 0);
  let rank = nth > 0 ? nth - 1 : count + nth;
  if (rank < 0 || rank >= count) return { count };
  let stretch = 0;
  while (rank >= counts[stretch]) rank -= counts[stretch++];
  const near: Call[] = [];
  await trace.eachCall(span, (call) => {
    if (stretchOf(call) === stretch && matches(call)) near.push(call.copy());
  });
  return { call: near.sort((one, other) => one.entry - other.entry)[rank], count };
}
