// The source of each call, and what goes beside its lines.
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import { Call } from "../../trace/index/call.ts";
import { type FunctionSource, sourceOf } from "../../trace/index/details.ts";
import { type AnnotatedSource, annotateSource } from "../../trace/query/annotated_source.ts";
import { pause } from "../../trace/scan/pause.ts";
import { CallPrinter, FULL_WIDTH } from "../call_text.ts";
import { notesOf } from "../show/line_notes.ts";
import { type Gathered, type Held, VALUE_WIDTH } from "./calls.ts";
import type { Listing, Noted, Passage, Source } from "./data.ts";
import { type Loop, loopsOf } from "./rounds.ts";
import type { Verdict } from "./verdict.ts";

/** So many calls get notes, in so many characters. The others show their bare source. */
const [MOST_LISTINGS, MOST_NOTES] = [20_000, 6e6];
const [MOST_SOURCE, LONGEST_LINE] = [8e6, 1000];

/** The texts of the held calls' functions, and each call's position among them. */
export function gatherSources(
  { timeline, rows }: Held,
  share: number,
): { sources: Source[]; ofCall: number[] } {
  const { trace } = timeline, call = new Call(), sources: Source[] = [];
  let run = 0, known = new Map<number, number>(), size = 0;
  const add = (found: FunctionSource | undefined): number => {
    if (!found?.lines.size || size > MOST_SOURCE * share) return -1;
    const texts = [...found.lines.values()].map((text) => text.replaceAll("\t", "    ").trimEnd());
    const margin = texts.filter(Boolean)
      .reduce((least, text) => Math.min(least, text.search(/\S/)), Infinity);
    const lines = texts.map((text) => printable(clip(text.slice(margin), LONGEST_LINE)));
    size += lines.join().length;
    const [from] = found.lines.keys();
    return sources.push({ from, lines, statements: [...found.statements] }) - 1;
  };
  const ofCall = rows.map((row) => {
    const { entry, definition } = timeline.at(row, call);
    // A function may have been edited between two runs.
    for (; entry >= trace.index.runs[run].end; run++) known = new Map();
    if (!known.has(definition)) known.set(definition, add(sourceOf(trace, call)));
    return known.get(definition)!;
  });
  return { sources, ofCall };
}

/** Adds listings to the calls' extras, first to those that a reader will look at first. */
export async function addListings(
  { calls, extras, failures }: Gathered,
  held: Held,
  verdict: Verdict,
  share: number,
): Promise<void> {
  const { timeline, rows, numbers } = held, { trace } = timeline, printer = new CallPrinter(trace);
  const listable = [...rows.keys()].filter((number) => calls.source[number] >= 0);
  const callees = Map.groupBy(rows, (row) => timeline.parents[row]), view = new Call();
  const hasSteps = (row: number): boolean => trace.index.steps.has(timeline.at(row, view).key);
  const inFailed = verdict.inFailedTests.toReversed();
  const order = new Set([
    ...verdict.foremost,
    ...failures.map(({ call }) => rows[call]),
    ...[inFailed.filter(hasSteps), rows.filter(hasSteps), inFailed].flat(),
    ...listable.map((number) => rows[number]),
  ].filter((row) => calls.source[numbers[row]] >= 0));
  let count = 0, size = 0;
  for (const row of order) {
    if (++count > MOST_LISTINGS * share || size > MOST_NOTES * share) return;
    if (count % 1000 === 0) await pause(trace.signal);
    const call = timeline.at(row), own = (callees.get(row) ?? []).map((each) => timeline.at(each));
    const source = annotateSource(trace, call, own)!;
    const listing: Listing = {
      ...passageOf(source, loopsOf(trace, source), printer, held),
      ...verdict.marksOf(call),
      hasSteps: source.hasSteps,
      unplaced: source.unplaced.map(held.numberOf),
    };
    size += JSON.stringify(listing).length;
    (extras[numbers[row]] ??= {}).listing = listing;
  }
}

function passageOf(
  source: AnnotatedSource,
  loops: Loop[],
  printer: CallPrinter,
  held: Held,
): Passage {
  const lines = source.lines.flatMap((line): Noted[] => {
    if (line.hits === 0) return [{ line: line.line, isUnrun: true }];
    const isLast = line.line === source.lastLine;
    if (!isLast && !line.visits.length && !line.hits) return [];
    // The page spells the callees itself, as links.
    const callees = line.visits.flatMap(({ callees }) => callees)
      .sort((one, other) => one.entry - other.entry);
    const bare = { ...line, visits: line.visits.map((visit) => ({ ...visit, callees: [] })) };
    // It also gives an exception that began here in full.
    const notesAt = (width: number): string =>
      notesOf(source, bare, printer, width).replace(
        /^raised here(; )?|(; | )raised here(?=; |$)/,
        "",
      );
    const notes = notesAt(VALUE_WIDTH), whole = notes.includes("…") ? notesAt(FULL_WIDTH) : notes;
    return [{
      line: line.line,
      ...notes && { notes },
      ...whole !== notes && { whole },
      ...callees.length > 0 && { callees: callees.map(held.numberOf) },
      ...isLast && { isLast },
    }];
  });
  return {
    lines,
    loops: loops.map(({ line, end, rounds }) => ({
      line,
      end,
      rounds: rounds.map(({ label, source, loops }) => ({
        label,
        ...passageOf(source, loops, printer, held),
      })),
    })),
  };
}
