import { listedSources, neverCalled, notObserved, notWrapped } from "../../trace/query/coverage.ts";
import { Exceptions } from "./exceptions.ts";
import { lastOutput, renderHeading, renderNeverCalled, renderNotObserved } from "./frame.ts";
import { Functions } from "./functions.ts";
import { findSlowest, renderSlowest } from "./slowest.ts";
import { Stacks } from "./stacks.ts";
import { FailingTests } from "./tests.ts";
import { Fit } from "../fit.ts";
import { describeGaps, isIncomplete } from "../../trace/query/gaps.ts";
import { withTrace } from "../../trace/index/open.ts";
import { CallPrinter, endingOf, FULL_WIDTH } from "../call_text.ts";
import { tallyCalls } from "../../trace/query/tally.ts";
import type { RunChoice, Trace } from "../../trace/index/trace.ts";
import type { FileSurvey } from "../../workspace/survey.ts";

/** No line of a sample or an exception is shorter, which bounds how many need to be prepared. */
const [SHORTEST_SAMPLE, SHORTEST_EXCEPTION] = [12, 30];

/** From this many counts on, shortening their names saves more than it costs to explain. */
const LONG_LIST = 40;

/** Where nothing ran, a few names show what was wrapped, and more tell nothing. */
const NAMES_IF_NO_CALL = 12;

/** What to digest. */
export interface DigestOptions {
  /** The most characters that the digest may take. */
  budget: number;
  /** The last run unless given. */
  run?: RunChoice;
  test?: string;
  /** What became of records that are missing, where the trace could not be told. */
  lost?: string;
  signal?: AbortSignal;
  /** Lists the source's functions for a trace without `file` records, if it can. */
  survey?(trace: Trace): Promise<FileSurvey[] | undefined>;
}

/** What happened in a run, most important first, in at most `budget` characters. */
export function digestTrace(path: string, options: DigestOptions): Promise<string> {
  return withTrace(path, options.signal, (trace) => digest(trace, options), true);
}

async function digest(trace: Trace, options: DigestOptions): Promise<string> {
  const { budget, survey, lost } = options;
  if (lost) trace.index.noteLoss(lost);
  const span = trace.span(options.run ?? "last", options.test);
  const printer = new CallPrinter(trace);
  const ending = endingOf(trace, trace.runsIn(span).at(-1));
  const gaps = describeGaps(trace, span);
  const tallies = await tallyCalls(trace, span);
  const tests = await FailingTests.find(trace, span, printer);
  // A runner's last lines only repeat what its failing tests say.
  const output = lastOutput(tests.failing.length > 0 ? undefined : ending);
  const stacks = await Stacks.find(trace, span, printer);
  const exceptions = await Exceptions.find(trace, span, printer, budget / SHORTEST_EXCEPTION);
  const mostSamples = Math.ceil(budget / SHORTEST_SAMPLE);
  const functions = await Functions.find(trace, span, tallies, printer, mostSamples);
  const slowest = await findSlowest(trace, span, tallies);
  const listed = listedSources(trace, span);
  const sources = listed.length > 0 ? listed : await survey?.(trace);
  const uncalled = sources && await neverCalled(trace, span, sources);
  const unseen = notObserved(trace, span, sources ?? []);
  const unwrapped = notWrapped(trace, span, sources ?? []).length - unseen.length;
  const reason = "any call would be in the part of the trace that is missing";
  const never = uncalled && isIncomplete(trace, span) ? [] : uncalled;
  if (never !== uncalled) { for (const one of uncalled!) unseen.push({ ...one, reason }); }

  const start = {
    tests: 0,
    /** How many calls the failing tests show. */
    evidence: 0,
    frames: 0,
    exceptions: 0,
    callers: 0,
    /** How many other messages each kind of exception lists. */
    messages: 0,
    output: 0,
    counts: 0,
    /** 1 to shorten the names in the counts. */
    terse: 0,
    samples: 0,
    slowest: 0,
    unseen: 0,
    never: 0,
    /** 1 if the list of what was left out would crowd out the first failure. */
    cramped: 0,
    /** The width of a value in a call that failed, and in a sample. */
    wide: Math.max(32, Math.min(80, budget >> 5)),
    narrow: Math.max(24, Math.min(48, budget >> 6)),
  };
  const fit = new Fit(budget, start, (amounts) => {
    const sections = [
      tests.render(amounts.tests, amounts.evidence, amounts.wide),
      stacks.render(amounts.frames, amounts.wide),
      exceptions.render(amounts.exceptions, amounts.callers, amounts.messages, amounts.wide),
      functions.render(amounts.counts, amounts.samples, amounts.narrow, amounts.terse > 0),
      renderSlowest(slowest, printer, amounts.slowest, amounts.narrow),
      renderNotObserved(unseen, amounts.unseen),
      renderNeverCalled(never, unwrapped, amounts.never),
    ];
    const stubs = sections.flatMap((section) => section.stub ?? []);
    const leftOut = amounts.cramped
      ? "For the rest, raise budget."
      : `Left out: ${stubs.join("; ")}.`;
    const printed = output.lines.slice(output.lines.length - amounts.output);
    return [
      [
        ...renderHeading(trace, span, ending, tallies, exceptions.inPassingTests, amounts.wide),
        ...printed.map((line) => `${output.label}: ${line}`),
        ...gaps,
      ],
      ...sections.map((section) => section.lines),
      stubs.length > 0 && functions.called.length > 0 ? [leftOut] : [],
    ].filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n");
  });

  // First what each part cannot do without, in order of priority, none taking all that is left.
  const { distinct } = exceptions;
  const everyException = Math.min(exceptions.kinds.length, Math.floor(budget / SHORTEST_EXCEPTION));
  const failing = tests.failing.length;
  const foremost = [["tests", failing], ["frames", stacks.size], ["exceptions", distinct]] as const;
  for (const [part, size] of foremost) {
    if (size === 0 || fit.reach(part, 1)) continue;
    fit.reach("cramped", 1);
    if (!fit.reach(part, 1)) return fit.text();
  }
  fit.raise("tests", Math.min(failing, 10), fit.room * 0.3);
  fit.raise("evidence", tests.size, fit.room * 0.5);
  fit.raise("tests", failing, fit.room * 0.15);
  fit.raise("frames", stacks.distinct, fit.room * 0.6);
  fit.raise("callers", fit.amounts.exceptions);
  fit.raise("output", output.lines.length, fit.room * 0.1);
  fit.raise("exceptions", Math.min(distinct, everyException), fit.room * 0.5);
  fit.raise("callers", fit.amounts.exceptions, fit.room * 0.3);
  fit.raise("exceptions", everyException, fit.room * 0.15);
  fit.raise("unseen", unseen.length, fit.room * 0.15);
  // A whole list of counts also tells what did not run, so it is worth all the room if need be.
  const everyCount = functions.called.length;
  fit.raise("counts", everyCount, fit.room * 0.7);
  if (fit.amounts.counts < everyCount) {
    if (fit.amounts.counts > LONG_LIST) fit.reach("terse", 1);
    fit.reach("counts", everyCount);
  }
  if (everyCount > 0 && fit.amounts.counts === 0) {
    fit.raise("counts", everyCount);
    fit.raise("callers", fit.amounts.exceptions);
    return fit.text();
  }
  const hasCalls = tallies.some(({ calls }) => calls > 0);
  const mostNever = Math.min(never?.length ?? 0, hasCalls ? Infinity : NAMES_IF_NO_CALL);
  fit.raise("samples", functions.telling, fit.room * 0.75);
  fit.raise("slowest", Math.min(3, slowest.length), fit.room * 0.3);
  fit.raise("never", mostNever, fit.room * 0.5);

  // Then the rest, while there is room.
  fit.raise("exceptions", everyException, fit.room * 0.3);
  fit.raise("callers", fit.amounts.exceptions, fit.room * 0.3);
  fit.raise("wide", FULL_WIDTH, fit.room * 0.15);
  fit.raise("frames", stacks.size, fit.room * 0.15);
  fit.raise("messages", exceptions.messages, fit.room * 0.25);
  fit.raise("evidence", tests.size);
  fit.raise("tests", failing, fit.room * 0.5);
  fit.raise("unseen", unseen.length, fit.room * 0.5);
  // Of a test suite, further samples are mostly noise, and a shorter digest is the better one.
  fit.raise(
    "samples",
    trace.testsIn(span).length > 0 ? functions.telling : functions.samples.length,
  );
  fit.raise("counts", everyCount);
  fit.raise("exceptions", everyException);
  fit.raise("callers", fit.amounts.exceptions);
  fit.raise("never", mostNever);
  fit.raise("messages", exceptions.messages);
  fit.raise("wide", FULL_WIDTH);
  fit.raise("narrow", FULL_WIDTH);
  fit.raise("slowest", slowest.length);
  fit.raise("output", output.lines.length);
  fit.raise("frames", stacks.size);
  return fit.text();
}
