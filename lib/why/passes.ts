// The runs of one `why`: a first that notes what each test ran, and closer looks at those that failed.
import { type RunRequest, type RunResult, traceRun } from "../run/trace_run.ts";
import { ranAt } from "../trace/index/details.ts";
import { readingAhead, withTrace } from "../trace/index/open.ts";
import { isAtFault, type TracedTest, withParents } from "../trace/index/tests.ts";
import type { Span, Trace } from "../trace/index/trace.ts";
import { type Cause, findCauses } from "../trace/query/suspects/causes.ts";
import { inquire } from "../trace/query/suspects/inquiry.ts";
import type { IsEdited } from "../trace/query/suspects/evidence.ts";

/** So many tests are run again, and so many functions record their lines. */
const MOST_TESTS = 6, MOST_SUSPECTS = 25, MOST_TEST_FUNCTIONS = 20;
/** About so many calls are written in a closer look, since each costs its steps as well. */
const MOST_CALLS = 12_000;
/** A test that loops over its cases may fail on a late one, so the largest that fits is taken. */
const LIMITS_A_FUNCTION = [5000, 2000, 1000, 500, 200];

/** What to record in a closer look. */
export type Closer = Required<Pick<RunRequest, "focus" | "linesAt" | "maxCalls">>;

/** What became of the tests in focus, in one run. A program without tests is named "". */
export interface Look {
  span: Span;
  failed: Set<string>;
  passed: Set<string>;
  /** No other test ran. */
  wasAlone: boolean;
}

/** What a closer look changes in a request. */
export function inFocus(request: RunRequest, closer: Closer, alone: boolean): Partial<RunRequest> {
  const { focus, linesAt } = closer, maxCalls = request.maxCalls ?? closer.maxCalls;
  return { linesAt, maxCalls, ...(focus.length && { focus, focusOnly: alone }) };
}

/** The runs of a command, all in one trace. */
export class Passes {
  /** What `run` had to say of the last pass. */
  remarks: string[] = [];

  private constructor(readonly request: RunRequest, readonly first: RunResult) {}

  /** Runs the command. With `values`, calls are recorded as under `run`; else only a few. */
  static async begin(request: RunRequest, values: boolean): Promise<Passes> {
    const focus = values ? undefined : [];
    const first: RunRequest = { ...request, focus, outputFile: true };
    return new Passes(request, await readingAhead(traceRun, first));
  }

  read<T>(use: (trace: Trace) => Promise<T>): Promise<T> {
    return withTrace(this.first.trace, this.request.signal, use);
  }

  /** What is worth a closer look, if anything has failed so far. */
  plan(test?: string, isEdited?: IsEdited): Promise<Closer | undefined> {
    return this.read(async (trace) => {
      const causes = await findCauses(trace, await inquire(trace, test), isEdited);
      return causes.length ? closerAt(trace, causes) : undefined;
    });
  }

  /** Runs the command again: if `alone`, with only the tests in focus. */
  async again(closer: Closer | undefined, alone: boolean): Promise<Look> {
    const { request, first } = this, names = new Set(closer?.focus);
    const { outcome, remarks } = await readingAhead<RunRequest, RunResult>(traceRun, {
      ...request,
      ...(closer && inFocus(request, closer, alone)),
      trace: first.trace,
      rerun: true,
      onStart: undefined,
    });
    this.remarks = remarks;
    request.signal?.throwIfAborted();
    return this.read((trace) => {
      const span = trace.span("last"), tests = trace.testsIn(span);
      const own = tests.filter(({ name }) => names.has(name));
      const failed = new Set(own.filter(isAtFault).map(({ name }) => name));
      const passed = new Set(
        own.filter(({ outcome }) => outcome === "passed").map(({ name }) => name),
      );
      if (!names.size) (outcome.returncode ? failed : passed).add("");
      const related = new Set(own.flatMap(withParents));
      return Promise.resolve({
        span,
        failed,
        passed,
        wasAlone: tests.every((each) =>
          each.outcome === "skipped" || withParents(each).some((one) => related.has(one))
        ),
      });
    });
  }
}

/** How many calls tests would write, with a limit on each function. */
function callsOf(trace: Trace, tests: TracedTest[], limit: number = Infinity): number {
  return ranAt(trace, tests.flatMap(({ ran }) => ran))
    .reduce((sum, { calls }) => sum + Math.min(calls, limit), 0);
}

/** The shortest of a cause's tests. A long one tells no more, and is slow to record. */
function worthRunning(trace: Trace, { failing }: Cause, most: number): TracedTest[] {
  const sized = failing.map(({ first }) => ({ test: first, calls: callsOf(trace, [first]) }))
    .sort((one, other) => one.calls - other.calls)
    .filter(({ calls }, at) => at === 0 || calls <= MOST_CALLS).map(({ test }) => test);
  // Tests that differ only in their parameters tell much the same.
  const families = [
    ...Map.groupBy(sized, (test) => test.parent ?? test.name.split("[")[0]).values(),
  ];
  return [0, 1].flatMap((at) => families.flatMap((family) => family[at] ?? [])).slice(0, most);
}

function closerAt(trace: Trace, causes: Cause[]): Closer {
  const tests = causes.flatMap((cause) =>
    worthRunning(trace, cause, Math.ceil(MOST_TESTS / causes.length))
  );
  const places = tests.flatMap((
    { file, failures },
  ) => [file, ...failures.map((each) => each.file)]);
  const definitions = causes.flatMap(({ suspects, testCode }, at) => [
    ...suspects.slice(0, at ? MOST_SUSPECTS / 5 : MOST_SUSPECTS).map(({ definition }) =>
      definition
    ),
    ...testCode.filter((definition) => places.includes(trace.definitionOf({ definition }).file!))
      .slice(0, MOST_TEST_FUNCTIONS),
  ]);
  return {
    focus: tests.filter(({ number }) => number).map(({ name }) => name),
    maxCalls: LIMITS_A_FUNCTION.find((limit) => callsOf(trace, tests, limit) <= MOST_CALLS) ??
      LIMITS_A_FUNCTION.at(-1)!,
    linesAt: definitions.map((definition) => {
      const { file, line } = trace.definitionOf({ definition });
      return { file: file!, line: line! };
    }),
  };
}
