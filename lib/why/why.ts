// From a command to the text that explains its failure.
import { checkOutput } from "../present/export/output_file.ts";
import { explainFailures, showCounts } from "../present/why/explanation.ts";
import { firstErrors } from "../present/why/output_lines.ts";
import { scratchFor } from "../run/scratch.ts";
import { plainTextPath } from "../run/source_records.ts";
import type { RunRequest, RunResult } from "../run/trace_run.ts";
import { clip } from "../system/phrases.ts";
import { printable } from "../system/printable.ts";
import { textOf } from "../system/surroundings.ts";
import type { Trace } from "../trace/index/trace.ts";
import { findCauses } from "../trace/query/suspects/causes.ts";
import { inquire, type Inquiry } from "../trace/query/suspects/inquiry.ts";
import { editsSince } from "./edits_since.ts";
import { Passes } from "./passes.ts";
import { lookAgain } from "./recurrence.ts";
import { compareWith, editedBy, showEditsRun } from "./regression.ts";
import { reportLine } from "./report_line.ts";

/** What to explain, besides the command. */
export interface Question {
  test?: string;
  against?: string;
  repeat?: number;
  /** Where to write the findings as a page. */
  report?: string;
  budget: number;
}

/** The explanation, and the trace that it came from. */
export interface Answer {
  text: string;
  status: number;
  trace: string;
}

const ERROR_LINES = 24, PROGRAM_LINES = 6;
/** Of a huge output, this much is searched for errors. */
const SEARCHED_BYTES = 4 << 20;

function outputOf({ outputFile, outcome }: RunResult): string {
  return outputFile && Deno.statSync(outputFile).size <= SEARCHED_BYTES
    ? Deno.readTextFileSync(outputFile)
    : outcome.stdout.text();
}

function quoted(heading: string, run: RunResult, most: number): string[] {
  const lines = firstErrors(outputOf(run), most).map((line) => `  ${line}`);
  return lines.length ? [[heading, ...lines].join("\n")] : [];
}

/** The endings in which no test, and no call of a program, is to blame. */
function withoutFailure(trace: Trace, inquiry: Inquiry, run: RunResult, runs: number): string[] {
  const { tests } = inquiry, counts = showCounts(trace, inquiry);
  if (run.outcome.returncode === 0) {
    const isEmpty = trace.index.completed.length === 0;
    return [
      counts + (runs > 1 ? ` Nothing failed in ${runs} runs.` : ""),
      ...(tests.length ? [] : [
        isEmpty
          ? `No call was recorded: ${run.ifEmpty}`
          : "If its result is wrong all the same, `run` shows its calls.",
      ]),
    ];
  }
  if (tests.some(({ outcome }) => outcome === "failed")) {
    return [`${counts} The named test did not fail.`];
  }
  const heading = tests.length
    ? "Something other than a test failed:"
    : "It failed before any recorded code ran, as when a build fails:";
  const isOurs = /ouro/i.test(
    firstErrors(outputOf(run), ERROR_LINES).join().replaceAll("ouroboros-", ""),
  );
  return [
    counts,
    ...quoted(heading, run, ERROR_LINES),
    ...(isOurs
      ? [
        "If the plain command builds, the probes are at fault: set calls_only, or exclude that file.",
      ]
      : []),
  ];
}

/** Runs a command, and its failing tests again, and says why they fail. */
export async function explainFailure(
  request: RunRequest,
  { test, against, repeat, report, budget }: Question,
): Promise<Answer> {
  if (report !== undefined) checkOutput(report, undefined, "report");
  const hunks = against === undefined ? undefined : await editsSince(against, request.dir);
  const isEdited = hunks && editedBy(hunks);
  const passes = await Passes.begin(request, repeat !== undefined), { first } = passes;
  request.signal?.throwIfAborted();
  let closer = await passes.plan(test, isEdited), runs = 1;
  for (; !closer && !first.outcome.returncode && runs < (repeat ?? 1); runs++) {
    await passes.again(undefined, false);
    closer = await passes.plan(test, isEdited);
  }
  const lead: string[] = [];
  if (closer) {
    const most = repeat === undefined ? 1 + Math.sign(closer.focus.length) : repeat - runs;
    lead.push(...await lookAgain(passes, closer, Math.max(1, most), repeat !== undefined));
    if (against !== undefined) lead.unshift(await compareWith(against, passes, closer));
  }

  return passes.read(async (trace) => {
    const inquiry = await inquire(trace, test), causes = await findCauses(trace, inquiry, isEdited);
    const status = Number(trace.lines.recordAt(inquiry.survey!.exec!).rc);
    if (hunks && causes.length) lead.splice(1, 0, showEditsRun(trace, causes, hunks));
    const footer = [
      ...(closer ? passes : first).remarks.map((remark) => clip(printable(remark), 300)).slice(
        0,
        3,
      ),
      ...(causes.length ? ["More: ouroboros show --call-id ID (show_call), or failures."] : []),
      `Output: ${printable(first.outputFile!)}`,
      ...(report ? [await reportLine(trace, report, { inquiry, causes, remarks: lead })] : []),
    ];
    if (!causes.length) {
      const text = [...withoutFailure(trace, inquiry, first, runs), footer.join("\n")].join("\n");
      return { text: clip(text, budget), status, trace: trace.path };
    }
    const isSilent = causes.some(({ failing }) => !failing[0].closest.failures[0]?.message);
    if (isSilent) lead.push(...quoted("It printed:", first, PROGRAM_LINES));
    const text = await explainFailures(trace, inquiry, causes, {
      lead,
      footer,
      budget,
      textOf: (file) => textOf(plainTextPath(scratchFor(request.dir), file)),
    });
    return { text, status, trace: trace.path };
  });
}
