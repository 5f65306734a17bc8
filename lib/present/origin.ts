import { plural } from "../system/phrases.ts";
import { findLineages } from "../trace/index/lineage.ts";
import { withTrace } from "../trace/index/open.ts";
import type { RunChoice } from "../trace/index/trace.ts";
import { hasCutValues, PAST_A_CUT } from "../trace/query/filter.ts";
import { describeGaps } from "../trace/query/gaps.ts";
import { findOrigin, type Sighting } from "../trace/query/origin.ts";
import { showValue } from "./call_phrases.ts";
import { CallPrinter, FULL_WIDTH, showCallers } from "./call_text.ts";
import { Fit } from "./fit.ts";

/** So many of the calls that produced a value are shown with their callers. */
const TRACED = 5;
/** No line is shorter, which bounds how many can be shown. */
const SHORTEST_LINE = 30;

/** Where to look for a value. */
export interface OriginOptions {
  /** The most characters that the reply may take. */
  budget: number;
  /** The last run unless given. */
  run?: RunChoice;
  test?: string;
  signal?: AbortSignal;
}

/** The calls that produced a value without having received it, and then those that carried it. */
export function showOrigin(path: string, value: string, options: OriginOptions): Promise<string> {
  return withTrace(path, options.signal, async (trace) => {
    const span = trace.span(options.run ?? "last", options.test);
    const { producers, carriers, isCut } = await findOrigin(trace, span, value);
    const printer = new CallPrinter(trace), shown = showValue(value, 80);
    const where = trace.nameOf(span) && ` in ${trace.nameOf(span)}`;
    // A value that no call produced was made by the caller of the first that received it.
    const sources = producers.length > 0 ? producers : carriers.splice(0, 1);
    const lineages = await findLineages(trace, sources.slice(0, TRACED).map(({ call }) => call));
    const notes = describeGaps(trace, span);
    if (isCut) notes.unshift("Only the earliest calls that hold it were looked at: give test.");
    if (sources.length === 0 && await hasCutValues(trace, span, false)) notes.unshift(PAST_A_CUT);
    const heading = producers.length > 0
      ? `PRODUCED ${shown}${where}, without having received it; callers follow <`
      : sources.length > 0
      ? `${shown} FIRST APPEARS${where} at a call's entry, so code above that call made it`
      : `No recorded value${where} holds ${shown} as whole words. For a part of one, or another ` +
        "case: read_trace contains=TEXT";
    // Those of the first producer's test are the likeliest to have carried its value.
    const isNear = ({ call }: Sighting): number => Number(call.test === sources[0].call.test);
    carriers.sort((one, other) => isNear(other) - isNear(one));

    const start = { sources: Math.min(1, sources.length), carriers: 0, width: 32 };
    const fit = new Fit(options.budget, start, ({ width, ...amounts }) => {
      const lines = [heading];
      sources.slice(0, amounts.sources).forEach(({ call, local }, at) => {
        const line = local?.line ?? (producers.length ? printer.state(call).exitLine : undefined);
        const held = local ? `in ${showValue(local.name, width)}` : "";
        lines.push(
          ` ${printer.call(call, width, { receiver: true })}${printer.tagAt(call, line, held)}`,
        );
        if (lineages[at]?.callers.length) {
          lines.push(`   < ${showCallers(printer, call, lineages[at], width >> 1)}`);
        }
      });
      lines.push(...showRest(sources.length - amounts.sources, "produced"));
      if (amounts.carriers > 0) lines.push("", "CARRIED by, in order of start");
      for (const { call, received, gave } of carriers.slice(0, amounts.carriers)) {
        const how = received && gave ? "through" : received ? "into" : "out of";
        lines.push(
          ` ${how} ${printer.call(call, width, { receiver: received })}${printer.tag(call)}`,
        );
      }
      return [...lines, ...showRest(carriers.length - amounts.carriers, "carried"), ...notes].join(
        "\n",
      );
    });
    const most = (all: Sighting[]): number =>
      Math.min(all.length, Math.floor(options.budget / SHORTEST_LINE));
    fit.raise("width", 80, fit.room * 0.3);
    fit.raise("sources", most(sources), fit.room * 0.4);
    fit.raise("carriers", most(carriers));
    fit.raise("sources", most(sources));
    fit.raise("width", FULL_WIDTH);
    return fit.text();
  });
}

function showRest(count: number, verb: string): string[] {
  return count > 0 ? [`… ${plural(count, "more call")} ${verb} it: read_trace contains=TEXT`] : [];
}
