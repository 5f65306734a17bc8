import { plural } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import type { Call } from "../../trace/index/call.ts";
import { withTrace } from "../../trace/index/open.ts";
import type { Trace } from "../../trace/index/trace.ts";
import { annotateSource } from "../../trace/query/annotated_source.ts";
import { type CallChoice, findCall } from "../../trace/query/find_call.ts";
import { CallPrinter, endingOf, FULL_WIDTH } from "../call_text.ts";
import { Fit } from "../fit.ts";
import { LEGEND, Listing } from "./listing.ts";

/** Of more callees, the first and the latest are read. */
const MOST_CALLEES = 2000;

async function calleesOf(trace: Trace, { key }: Call): Promise<Call[]> {
  const callees: Call[] = [];
  await trace.eachCall(trace.span(), (call) => {
    if (call.parent !== key || callees.push(call.copy()) <= MOST_CALLEES * 2) return;
    callees.splice(MOST_CALLEES / 2, MOST_CALLEES);
  });
  return callees;
}

/** The command that would record each step of a call's function. */
function linesCommand(trace: Trace, call: Call): string {
  const command = endingOf(trace, trace.index.runs.find(({ end }) => call.entry < end))?.command;
  const { name } = trace.definitionOf(call);
  const word = /^[\w.:/]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
  return `ouroboros run --lines ${printable(word)} -- ${command ?? "COMMAND"}`;
}

/** One call as its source with values beside the lines, in at most `budget` characters. */
export function showCall(
  path: string,
  { budget, signal, ...choice }: CallChoice & { budget: number; signal?: AbortSignal },
): Promise<string> {
  return withTrace(path, signal, async (trace) => {
    const { call, nth, count } = await findCall(trace, choice), printer = new CallPrinter(trace);
    const callees = await calleesOf(trace, call), source = annotateSource(trace, call, callees);
    const listing = source && new Listing(source, printer), unplaced = source?.unplaced ?? callees;
    const test = trace.testOf(call);
    printer.relate([call, ...callees.slice(0, 100)]);
    const context = [
      ...(count > 1 ? [`Call ${nth} of ${count}; nth picks another.`] : []),
      ...(test ? [`In ${printable(test.name)} (${test.outcome}).`] : []),
    ].join(" ");
    const missing = !source
      ? "The trace has no source for it, which `run` adds when its command ends. To record lines"
      : "Its steps were not recorded. To see branches and locals";

    const fit = new Fit(
      budget,
      { lines: 0, callees: 0, width: 24 },
      ({ lines, callees, width }) =>
        [
          printer.call(call, width * 2, { receiver: true }) + printer.tag(call),
          context,
          ...listing?.render(lines, width) ?? [],
          lines > 0 && source?.hasSteps && LEGEND,
          listing && lines < listing.size &&
          `${plural(listing.size - lines, "line")} left out; raise budget.`,
          ...unplaced.slice(0, callees).map((each) => `called ${printer.call(each, width)}`),
          callees < unplaced.length &&
          `${plural(unplaced.length - callees, "more call")}: see call_tree.`,
          !source?.hasSteps && `${missing}: ${linesCommand(trace, call)}`,
        ].filter(Boolean).join("\n"),
    );
    fit.raise("lines", listing?.path ?? 0);
    fit.raise("width", 60, fit.room / 2);
    fit.raise("lines", listing?.code ?? 0);
    fit.raise("callees", Math.min(50, unplaced.length), fit.room / 2);
    fit.raise("width", FULL_WIDTH);
    fit.raise("lines", listing?.size ?? 0);
    return fit.text();
  });
}
