import { withTrace } from "../../index/open.ts";
import { countOutcomes, type TestOutcome } from "../../index/tests.ts";
import { describeGaps } from "../gaps.ts";
import { nearness } from "./history.ts";
import { inquire } from "./inquiry.ts";
import { rankSuspects, suspectLines } from "./rank.ts";

const MOST_FAILED = 50, MOST_LINES = 20;

/** The reply of `trace_failures`. */
export interface Failures {
  tests: Record<TestOutcome, number>;
  failed: {
    name: string;
    file: string | null;
    line: number | null;
    message: string;
    call_id: string | null;
  }[];
  suspects: {
    name: string;
    file: string | null;
    line: number | null;
    lines: number[];
    failed: number;
    passed: number;
    call_id: string | null;
    likelihood: number;
  }[];
  note?: string;
}

/** The failed tests of a trace's last command, and up to `limit` suspects. */
export function traceFailures(
  path: string,
  { test, limit, signal }: { test?: string; limit: number; signal?: AbortSignal },
): Promise<Failures> {
  return withTrace(path, signal, async (trace) => {
    const inquiry = await inquire(trace, test), { failing, tests, survey } = inquiry;
    const { suspects, histories } = await rankSuspects(trace, inquiry);
    const failed = failing.slice(0, MOST_FAILED).map((each) => {
      const { name, failures: [failure], outcome, file, line } = each.first;
      const moments = histories.find(({ test }) => test === each)?.moments ?? [];
      const own = moments.find(({ call }) => call.test === each.closest.number) ??
        moments.find(nearness);
      return {
        name,
        file: failure?.file ?? file ?? null,
        line: failure?.line ?? line ?? null,
        message: failure?.message || (outcome === "unfinished" ? "It did not finish." : ""),
        call_id: own ? trace.entryOf(own.call).id : null,
      };
    });
    const note = [
      ...(tests.length ? [] : ["The trace holds no test; only `run` and `why` record them."]),
      ...(failing.length > MOST_FAILED
        ? [`${failing.length - MOST_FAILED} more failed; name one as test.`]
        : []),
      ...describeGaps(trace, survey ?? trace.span()),
    ].join(" ");
    return {
      tests: countOutcomes(tests),
      failed,
      suspects: suspects.slice(0, limit).map((suspect) => {
        const { name, file, line } = trace.definitionOf(suspect), { counts, example } = suspect;
        return {
          name,
          file,
          line,
          lines: suspectLines(suspect).slice(0, MOST_LINES),
          failed: counts.failing.size,
          passed: counts.passed,
          call_id: example ? trace.entryOf(example.moment.call).id : null,
          likelihood: Number(suspect.likelihood.toFixed(3)),
        };
      }),
      ...(note && { note }),
    };
  });
}
