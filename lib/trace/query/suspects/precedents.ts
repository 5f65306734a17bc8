// The calls that passing tests made. One that a failing test only repeats is probably right.
import type { Call } from "../../index/call.ts";
import { stateOf } from "../../index/details.ts";
import type { Trace } from "../../index/trace.ts";

/** Of each function, so many calls are kept. */
const MOST_KEPT = 100;

/** Whether a passing test made a call with the same receiver and arguments, and the same outcome. */
export type HasPrecedent = (call: Call) => boolean;

/** Finds the passing calls of some definitions. Their values are read when first asked for. */
export async function precedentsOf(
  trace: Trace,
  definitions: Iterable<number>,
): Promise<HasPrecedent> {
  const calls = new Map([...definitions].map((definition) => [definition, [] as Call[]]));
  await trace.eachCall(trace.span(), (call) => {
    const kept = calls.get(call.definition);
    if (!kept || kept.length >= MOST_KEPT || trace.testOf(call)?.outcome !== "passed") return;
    kept.push(call.copy());
  });
  const texts = new Map<number, Set<string>>();
  const textOf = (call: Call): string => {
    const { args, kwargs } = trace.entryOf(call);
    return [stateOf(trace, call).receiver, args, kwargs, trace.outcomeOf(call)].join("\0");
  };
  return (call) => {
    const { definition } = call;
    if (!texts.has(definition)) texts.set(definition, new Set(calls.get(definition)?.map(textOf)));
    return texts.get(definition)!.has(textOf(call));
  };
}
