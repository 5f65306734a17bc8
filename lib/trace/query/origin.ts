import type { Call } from "../index/call.ts";
import { stateOf, stepsOf, valuesOf } from "../index/details.ts";
import type { Span, Trace } from "../index/trace.ts";
import { sieveFor } from "./sieve.ts";

/** So many calls that hold a value are looked at, in order of completion. */
const MOST_SIGHTINGS = 20_000;

/** A call that holds a value. */
export interface Sighting {
  call: Call;
  /** It was in its arguments or its receiver. */
  received: boolean;
  /** It was in its outcome, or in what it changed, yielded or held in a local. */
  gave: boolean;
  /** The line at which a local first held it, if the call records lines. */
  local?: { line: number; name: string };
}

/** Where a value came from, and where it went. */
export interface Origin {
  /** They gave it, and had it neither from their caller nor from a callee. Failing tests' come first. */
  producers: Sighting[];
  /** All the others, in order of start. */
  carriers: Sighting[];
  /** There are more sightings than were looked at. */
  isCut: boolean;
}

/** Finds the calls that hold a text as whole words or numbers: 80 is not in 180, 80.5 or -80. */
export async function findOrigin(trace: Trace, span: Span, value: string): Promise<Origin> {
  const before = /^\d/.test(value)
    ? String.raw`(?<!\w|\d\.|(?<!\w)-)`
    : /^\w/.test(value)
    ? "\\b"
    : "";
  const after = /\d$/.test(value)
    ? String.raw`(?:\.0+)?(?!\w|\.\d)`
    : /\w$/.test(value)
    ? "\\b"
    : "";
  const pattern = new RegExp(before + value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after);
  const has = (text: string): boolean => pattern.test(text);
  const mayHold = await sieveFor(trace, [value]);
  const sightings: Sighting[] = [];
  await trace.eachCall(span, (call) => {
    const hasSteps = trace.index.steps.size > 0 && trace.index.steps.has(call.key);
    if (!hasSteps && mayHold?.(call) === false) return;
    const entry = trace.entryOf(call), outcome = trace.outcomeOf(call);
    const { found, left } = call.hasState
      ? valuesOf(stateOf(trace, call))
      : { found: [], left: [] };
    const received = [entry.args, entry.kwargs, ...found].some(has);
    const [local] = (hasSteps && !received ? stepsOf(trace, call).steps : [])
      .flatMap(({ line, values }) =>
        values.filter(([, held]) => has(held)).map(([name]) => ({ line, name }))
      );
    const gave = local !== undefined || [outcome, ...left].some(has);
    if (!received && !gave) return;
    sightings.push({ call: call.copy(), received, gave, local });
    return sightings.length === MOST_SIGHTINGS;
  });
  const fed = new Set(sightings.filter((one) => !one.received).map(({ call }) => call.parent));
  const isProducer = ({ call, received }: Sighting): boolean => !received && !fed.has(call.key);
  const isFailing = ({ call }: Sighting): number =>
    Number(trace.testOf(call)?.outcome === "failed");
  return {
    producers: sightings.filter(isProducer).sort((one, other) => isFailing(other) - isFailing(one)),
    carriers: sightings.filter((one) => !isProducer(one))
      .sort((one, other) => one.call.entry - other.call.entry),
    isCut: sightings.length === MOST_SIGHTINGS,
  };
}
