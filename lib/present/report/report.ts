import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import type { CoverageQuery } from "../../trace/query/coverage.ts";
import { describeGaps } from "../../trace/query/gaps.ts";
import { pause } from "../../trace/scan/pause.ts";
import { endingOf } from "../call_text.ts";
import { checkOutput, writeOutput } from "../export/output_file.ts";
import { gatherCalls, numberCalls } from "./calls.ts";
import { chooseCalls } from "./choose.ts";
import type { ReportData, RunSummary } from "./data.ts";
import { type Failures, groupFailures } from "./failures.ts";
import { type Findings, Verdict } from "./verdict.ts";
import { gatherFunctions } from "./functions.ts";
import { groupTests } from "./groups.ts";
import { pageOf } from "./html.ts";
import { addListings, gatherSources } from "./listings.ts";
import { Timeline } from "./timeline.ts";
import { timeFunctions } from "./times.ts";
import { layTracks } from "./tracks.ts";

const MOST_BYTES = 19e6;
const [MOST_FUNCTIONS, MOST_RUNS, LONGEST_OUTPUT] = [50_000, 20, 20_000];

/** What the page is about. */
export interface Subject {
  span: Span;
  findings: Findings;
  sources: CoverageQuery["sources"];
}

/** What was written. */
export interface Reported {
  path: string;
  output: string;
  bytes: number;
  calls: number;
  raised: number;
  in_flight_count: number;
  malformed: number;
  folded: number;
  note: string;
}

/** Writes a trace as one page of under 20 MB. */
export async function writeReport(
  trace: Trace,
  given: string,
  { span, findings, sources }: Subject,
): Promise<Reported> {
  const output = checkOutput(given, trace.path, "report");
  const timeline = await Timeline.of(trace, span), times = timeFunctions(timeline);
  const functions = await gatherFunctions(trace, span, sources, times);
  const failures = await groupFailures(trace, span, timeline);
  const verdict = await Verdict.of(timeline, span, findings);
  const examples = times.flatMap(({ first, slowest }) => [first, slowest]);
  const counts = { calls: timeline.size, raised: failures.raised.length };
  const [inFlight, malformed] = [failures.inFlight.length, trace.malformed];
  // The size of a page is known only once it is packed, so one that is too large is made again.
  for (let share = 1;; share /= 2) {
    await pause(trace.signal);
    const kept = chooseCalls(timeline, failures, { ...verdict, examples }, share);
    const held = numberCalls(timeline, kept), tracks = layTracks(timeline, kept);
    const tests = groupTests(held, span, verdict, share), texts = gatherSources(held, share);
    const calls = gatherCalls(held, tracks, failures, {
      group: tests.ofCall,
      source: texts.ofCall,
    });
    await addListings(calls, held, verdict, share);
    const folded = timeline.size - held.rows.length;
    const rows = functions.rows.slice(0, MOST_FUNCTIONS * share);
    const notes = [
      ...describeGaps(trace, span),
      ...describeFolding(kept, folded, failures, timeline.threads.length - tracks.threads.length),
      ...rows.length < functions.rows.length
        ? [`The table lists ${figure(rows.length)} of ${figure(functions.rows.length)} functions.`]
        : [],
      ...tests.leftOut ? [`${figure(tests.leftOut)} tests are not listed.`] : [],
      ...trace.runsIn(span).filter(({ isRerun }) => !isRerun).length > 1
        ? [`The counts and the timeline cover ${trace.runsIn(span).length} runs; --run picks one.`]
        : [],
    ];
    const data: ReportData = {
      title: [printable(basename(trace.path)), trace.nameOf(span)].filter(Boolean).join(", "),
      summary: { ...counts, inFlight, malformed, neverCalled: functions.neverCalled, folded },
      notes,
      runs: runsOf(trace, span),
      ...verdict.forPage(held, tests.numbers, share),
      groups: tests.groups,
      ...calls,
      sources: texts.sources,
      threads: tracks.threads,
      tracks: tracks.tracks,
      length: tracks.length,
      functions: rows.map((row) => ({ ...row, slowest: held.numbers[row.slowest] ?? -1 })),
      functionsNote: functions.note,
    };
    const page = pageOf(data);
    if (Buffer.byteLength(page) > MOST_BYTES) continue;
    const bytes = await writeOutput(output, [page], trace.signal);
    const written = { path: trace.path, output, bytes, ...counts };
    return { ...written, in_flight_count: inFlight, malformed, folded, note: notes.join(" ") };
  }
}

function figure(count: number): string {
  return count.toLocaleString("en");
}

function describeFolding(
  kept: Uint8Array,
  folded: number,
  { raised, inFlight }: Failures,
  threadsLeftOut: number,
): string[] {
  if (folded === 0) return [];
  const heldOf = (rows: number[]): number => rows.reduce((sum, row) => sum + kept[row], 0);
  const portion = (rows: number[], what: string): string => {
    const share = heldOf(rows) < rows.length ? `${figure(heldOf(rows))} of the` : "all";
    return rows.length === 0 ? "" : `${share} ${figure(rows.length)} ${what}`;
  };
  const others = kept.length - folded - heldOf(raised) - heldOf(inFlight);
  const holds = [
    portion(raised, "that raised"),
    portion(inFlight, "in flight"),
    others > 0 && `${figure(others)} that returned`,
  ];
  const unseen = `${figure(threadsLeftOut)} threads with only folded calls are not drawn. `;
  return [
    `${figure(folded)} of ${figure(kept.length)} calls are folded: counted and drawn as flat ` +
    `bands, but not listed or searched. The page holds ${holds.filter(Boolean).join(" and ")}. ` +
    `${threadsLeftOut > 0 ? unseen : ""}The trace command reads any call.`,
  ];
}

function runsOf(trace: Trace, span: Span): RunSummary[] {
  const lines = (text: string): string =>
    clip(stripVTControlCharacters(text), LONGEST_OUTPUT).replaceAll("\t", "    ").split(/\r?\n/)
      .map(printable).join("\n");
  return trace.runsIn(span).slice(-MOST_RUNS).flatMap((run) => {
    const ending = endingOf(trace, run);
    return ending
      ? [{ ...ending, stdout: lines(ending.stdout), stderr: lines(ending.stderr) }]
      : [];
  });
}
