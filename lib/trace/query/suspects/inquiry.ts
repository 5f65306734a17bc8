// Which tests of a trace failed, and in which runs the evidence on them lies.
import { refusals } from "../../../refusal.ts";
import { clip } from "../../../system/phrases.ts";
import { ranAt } from "../../index/details.ts";
import { isAtFault, testsNamed, type TracedTest } from "../../index/tests.ts";
import { isIn, type Span, type Trace } from "../../index/trace.ts";
import type { Run } from "../../index/trace_index.ts";
import { withPrintedFailures } from "./home_made_checks.ts";
import { programAsTest } from "./program.ts";
import { testCodeOf } from "./test_code.ts";

/** A test that failed. */
export interface Failing {
  /** As it first failed, among all the others. */
  first: TracedTest;
  /** The run of it that has the most recorded; `first` if it did not fail again. */
  closest: TracedTest;
  /** The run that holds `closest`. */
  span: Span;
}

/** The failures of a trace's last command. */
export interface Inquiry {
  /** The first pass and any reruns. */
  runs: Run[];
  /** The first of them in which anything failed, else the very first. */
  survey?: Run;
  /** The tests of `survey`. */
  tests: TracedTest[];
  /** If the command failed outside any test, one that stands for the whole program. */
  failing: Failing[];
}

function chosenTests(tests: TracedTest[], asked: string | undefined): TracedTest[] {
  if (asked === undefined) return tests;
  const named = testsNamed(tests, asked);
  if (named.length) return named;
  const failed = tests.filter(isAtFault).slice(0, 5).map(({ name }) => clip(name, 200));
  throw refusals.noSuchTestToExplain(asked, failed);
}

/** Finds the failures, of the tests that `asked` names if it is given. */
export async function inquire(trace: Trace, asked?: string): Promise<Inquiry> {
  const all = trace.index.runs;
  const runs = all.slice(Math.max(0, all.findLastIndex((run) => !run.isRerun)));
  const chosen = chosenTests(runs.flatMap((run) => trace.testsIn(run)), asked).filter(isAtFault);
  const runOf = (test: TracedTest): Run => runs.find((run) => isIn(run, test.start))!;
  const survey = chosen.length ? runOf(chosen[0]) : runs[0];
  const tests = survey ? trace.testsIn(survey) : [];
  const isTestCode = testCodeOf(trace);
  const failingOf = async (first: TracedTest, last: TracedTest, span: Run): Promise<Failing> => {
    const closest = await withPrintedFailures(trace, last, span, isTestCode);
    return { first: first === last ? closest : first, closest, span };
  };
  if (!chosen.length) {
    const programs = asked ? [] : await Promise.all(runs.map((run) => programAsTest(trace, run)));
    const last = programs.findLastIndex(Boolean);
    const failing = programs[0] ? [await failingOf(programs[0], programs[last]!, runs[last])] : [];
    return { runs, survey, tests, failing };
  }
  const identity = ({ name, file }: TracedTest): string => `${name}\0${file}`;
  const again = Map.groupBy(chosen.filter((test) => runOf(test) !== survey), identity);
  const surveyed = chosen.filter((test) => runOf(test) === survey);
  // A crash also ends the tests that were waiting for their turn.
  const begun = surveyed.filter(({ outcome, failures, ran, recorded }) =>
    outcome !== "unfinished" || failures.length ||
    [...recorded.keys(), ...ranAt(trace, ran).map(({ definition }) => definition)]
      .some((definition) => !isTestCode[definition])
  );
  const failing: Failing[] = [];
  for (const first of begun.length ? begun : surveyed) {
    const last = again.get(identity(first))?.at(-1) ?? first;
    failing.push(await failingOf(first, last, runOf(last)));
  }
  return { runs, survey, tests, failing };
}
