import type { Call } from "../index/call.ts";
import type { TracedFunction } from "../index/definitions.ts";
import { isIncomplete, unrecordedCalls } from "./gaps.ts";
import type { Span, Trace } from "../index/trace.ts";

/** The calls of one function, counted. */
export class Tally {
  result: number = 0;
  raised: number = 0;
  unknown: number = 0;
  inFlight: number = 0;
  unrecorded: number = 0;
  isLowerBound: boolean = false;
  /** How many of the calls have a duration. */
  timed: number = 0;
  shortest: number = Infinity;
  longest: number = -Infinity;
  seconds: number = 0;

  constructor(readonly traced: TracedFunction) {}

  get completed(): number {
    return this.result + this.raised + this.unknown;
  }

  get recorded(): number {
    return this.completed + this.inFlight;
  }

  /** How often the function was called. */
  get calls(): number {
    return this.recorded + this.unrecorded;
  }

  add({ outcome, duration }: Call): void {
    if (outcome === "result") this.result++;
    else if (outcome === "raised") this.raised++;
    else if (outcome === "unknown") this.unknown++;
    else this.inFlight++;
    if (Number.isNaN(duration)) return;
    this.timed++;
    this.seconds += duration;
    if (duration < this.shortest) this.shortest = duration;
    if (duration > this.longest) this.longest = duration;
  }
}

/** A tally for each function, by its number, holding so far only the unrecorded calls. */
export function startTallies(
  trace: Trace,
  span: Span,
  countsUnrecorded?: (definition: number) => boolean,
): Tally[] {
  const unrecorded = unrecordedCalls(trace, span, countsUnrecorded);
  const stopped = isIncomplete(trace, span);
  return trace.functions.map((traced) => {
    const tally = new Tally(traced);
    tally.unrecorded = unrecorded.get(traced)?.count ?? 0;
    tally.isLowerBound = stopped || (unrecorded.get(traced)?.isLowerBound ?? false);
    return tally;
  });
}

/** A tally of every call in a span for each function, by its number. */
export async function tallyCalls(trace: Trace, span: Span): Promise<Tally[]> {
  const tallies = startTallies(trace, span);
  await trace.eachCall(span, (call) => tallies[trace.functionOf(call).number].add(call));
  return tallies;
}

/** Orders text by its code units, which is the same on every machine. */
export function byText(one: string | null, other: string | null): number {
  return (one ?? "") < (other ?? "") ? -1 : (one ?? "") > (other ?? "") ? 1 : 0;
}
