// A program that fails outside any test is explained as if it were one.
import type { Call } from "../../index/call.ts";
import { lineReached, stateOf } from "../../index/details.ts";
import type { Place, TracedTest } from "../../index/tests.ts";
import { isIn, type Trace } from "../../index/trace.ts";
import type { Run } from "../../index/trace_index.ts";
import { asText } from "../../scan/line.ts";

/** The first `file:line` of the output that is in a traced file. */
function placeNamedIn(trace: Trace, output: string): Place | undefined {
  const files = new Set(trace.functions.flatMap(({ file }) => file ?? []));
  for (const [, path, line] of output.matchAll(/([^\s:()"']+\.\w+)[:(](\d+)/g)) {
    const file = [...files].find((known) =>
      `/${path}`.endsWith(`/${known}`) || known.endsWith(`/${path.replace(/^(\.+\/)+/, "")}`)
    );
    if (file) return { file, line: Number(line) };
  }
}

/** The run as a failed test, if its command failed after wrapped code ran outside any test. */
export async function programAsTest(trace: Trace, run: Run): Promise<TracedTest | undefined> {
  if (run.exec === undefined) return undefined;
  const { cmd, rc, out, err, signal, timed_out } = trace.lines.recordAt(run.exec);
  if (rc === 0) return undefined;
  let lastRoot: Call | undefined, innermostOpen: Call | undefined;
  await trace.eachCall(run, (call) => {
    if (call.test) return;
    if (call.exit < 0 && call.entry > (innermostOpen?.entry ?? -1)) innermostOpen = call.copy();
    if (!call.parent && call.entry > (lastRoot?.entry ?? -1)) lastRoot = call.copy();
  });
  const hasEscaped = lastRoot?.outcome === "raised";
  // Tests that pass leave calls at import, which do not explain a failure of the build or a linter.
  if (!lastRoot || (trace.testsIn(run).length && !hasEscaped && !innermostOpen)) return undefined;

  const stopped = innermostOpen && (signal || timed_out || Number(rc) > 128)
    ? innermostOpen
    : undefined;
  const last = stopped ?? (hasEscaped ? lastRoot : undefined);
  const place = last
    ? {
      file: trace.definitionOf(last).file ?? undefined,
      line: stopped ? lineReached(trace, last) : stateOf(trace, last).exitLine,
    }
    : placeNamedIn(trace, `${asText(err)}\n${asText(out)}`);
  const message = hasEscaped && !stopped ? trace.outcomeOf(lastRoot) : "";
  return {
    number: 0,
    name: [cmd].flat().map(asText).join(" "),
    subtests: [],
    outcome: stopped ? "unfinished" : "failed",
    failures: [{ ...place, message, stack: [], offset: run.exec }],
    start: run.start,
    ran: trace.index.tests.ranOutside.filter((offset) => isIn(run, offset)),
    recorded: new Map(),
  };
}
