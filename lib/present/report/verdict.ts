// The failed tests and their suspects, as `why` tells them.
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import { Call } from "../../trace/index/call.ts";
import { isAtFault, testsNamed, type TracedTest } from "../../trace/index/tests.ts";
import { holds, isIn, type Span, type Trace } from "../../trace/index/trace.ts";
import { type Cause, findCauses } from "../../trace/query/suspects/causes.ts";
import { type Failing, inquire, type Inquiry } from "../../trace/query/suspects/inquiry.ts";
import { suspectLines } from "../../trace/query/suspects/rank.ts";
import { CallPrinter, showPlace } from "../call_text.ts";
import { partsOf, showCounts, suspectsHeading } from "../why/explanation.ts";
import { FailedTest } from "../why/failed_test.ts";
import type { Held } from "./calls.ts";
import type { Failed, Listing, ReportData } from "./data.ts";
import { placeOf } from "./functions.ts";
import type { Timeline } from "./timeline.ts";

/** Further failed tests are rows of the tree, without their message. */
const MOST_TOLD = 1000;

/** What is known of the failures of a command. */
export interface Findings {
  inquiry: Inquiry;
  causes: Cause[];
  /** Paragraphs on what further runs showed. */
  remarks?: string[];
}

type Parts = Awaited<ReturnType<typeof partsOf>>;

/** The findings on a span. Only those of the trace's last command have suspects. */
export async function findingsIn(trace: Trace, span: Span, test?: string): Promise<Findings> {
  const last = await inquire(trace), own = last.runs.filter(({ start }) => isIn(span, start));
  if (own.length && (!test || testsNamed(own.flatMap((run) => trace.testsIn(run)), test).length)) {
    const inquiry = test ? await inquire(trace, test) : last;
    return { inquiry, causes: await findCauses(trace, inquiry) };
  }
  const runs = trace.runsIn(span), tests = trace.testsIn(span);
  const failing = tests.filter(isAtFault).map((first) => ({ first, closest: first, span }));
  return { inquiry: { runs, survey: runs.at(-1), tests, failing }, causes: [] };
}

/** Findings, with their calls found in a timeline. */
export class Verdict {
  /** The failed tests of the span, cause by cause, each in its run that has the most recorded. */
  readonly failed: { test: TracedTest; told: FailedTest; cause: number }[];
  /** The rows that the findings point to. */
  readonly foremost: number[];
  readonly inFailedTests: number[] = [];
  readonly #causeOfTest: Map<number, Cause | undefined>;
  readonly #failedLines = new Map<number, number>();

  private constructor(
    readonly timeline: Timeline,
    span: Span,
    readonly findings: Findings,
    readonly parts: Parts[],
  ) {
    const { inquiry, causes } = findings, printer = new CallPrinter(timeline.trace);
    const causeOf = new Map(causes.flatMap(({ failing }, at) => failing.map((each) => [each, at])));
    const ordered = parts.flatMap(({ test, cause }) => [test.history.test, ...cause.failing]);
    const histories = causes.flatMap((cause) => cause.histories);
    this.failed = [...new Set([...ordered, ...inquiry.failing])].flatMap((failing: Failing) => {
      const test = [failing.closest, failing.first]
        .find(({ start, number }) => holds(span, { entry: start, test: number }));
      const cause = causeOf.get(failing) ?? -1;
      // Of a program without suspects there is no more to say than its status and exceptions.
      if (!test || (!test.number && !causes[cause]?.suspects.length)) return [];
      const history = histories.find((each) => each.test === failing) ??
        { test: failing, moments: [], failures: [] };
      return [{ test, told: new FailedTest(printer, history, []), cause }];
    });
    this.#causeOfTest = new Map(this.failed.map(({ test, cause }) => [test.number, causes[cause]]));
    for (const { told: { listing } } of this.failed) {
      if (listing) this.#failedLines.set(listing.source.call.entry, [...listing.marked][0]);
    }
    const shown = parts.flatMap(({ suspects }) => suspects)
      .flatMap(({ suspect, passing }) =>
        [suspect.example?.moment.call ?? [], passing ?? []].flat()
      );
    const entries = [...shown.map(({ entry }) => entry), ...this.#failedLines.keys()];
    this.foremost = entries.map((entry) => timeline.rowOf({ entry })).filter((row) => row >= 0);
    for (let row = 0, call = new Call(); this.failed.length && row < timeline.size; row++) {
      if (this.#causeOfTest.has(timeline.at(row, call).test)) this.inFailedTests.push(row);
    }
  }

  static async of(timeline: Timeline, span: Span, findings: Findings): Promise<Verdict> {
    const printer = new CallPrinter(timeline.trace);
    const parts = await Promise.all(findings.causes.map((cause) => partsOf(printer, cause)));
    return new Verdict(timeline, span, findings, parts);
  }

  /** The lines of a call that stand out. */
  marksOf(call: Call): Pick<Listing, "suspectLines" | "failedLine"> {
    const cause = this.#causeOfTest.get(call.test);
    const suspect = this.parts.find((part) => part.cause === cause)?.suspects
      .find((each) => each.suspect.definition === call.definition)?.suspect;
    return {
      suspectLines: suspect?.blocks.length ? suspectLines(suspect) : [],
      failedLine: this.#failedLines.get(call.entry),
    };
  }

  /** `groups` has each test's position among the page's groups. */
  forPage(
    { numberOf }: Held,
    groups: Map<number, number>,
    share: number,
  ): Pick<ReportData, "verdict" | "remarks" | "failed" | "causes"> {
    const { trace } = this.timeline, { inquiry, remarks = [] } = this.findings;
    const failed = this.failed.slice(0, MOST_TOLD * share).map(({ test, told, cause }): Failed => {
      const { listing, message } = told, [failure] = test.failures;
      const line = listing?.source.lines.find(({ line }) => listing.marked.has(line));
      return {
        name: printable(clip(test.name, 300)),
        place: showPlace(failure?.file ? failure : test),
        outcome: test.outcome,
        message: message.join("\n"),
        assertion: line &&
          { text: printable(clip(line.text.trim(), 300)), call: numberOf(listing!.source.call) },
        group: groups.get(test.number) ?? -1,
        cause,
      };
    });
    const causes = this.parts.map(({ cause, suspects }) => ({
      heading: suspectsHeading(cause),
      suspects: suspects.map((text) => ({
        ...placeOf(trace.definitionOf(text.suspect)),
        grounds: text.grounds(),
        likelihood: text.suspect.likelihood,
        call: numberOf(text.suspect.example?.moment.call),
        passing: numberOf(text.passing),
      })),
    }));
    const verdict = inquiry.tests.length ? showCounts(trace, inquiry) : "";
    return { verdict, remarks, failed, causes };
  }
}
