import { argumentsOf, byParameter } from "../../trace/index/arguments.ts";
import type { Call } from "../../trace/index/call.ts";
import type { EntryText, Trace } from "../../trace/index/trace.ts";

/** The text of a call, as other tools take it. */
export interface CallText extends EntryText {
  /** Name and value. One whose name is unknown has its position, as `#1`. */
  named: [name: string, value: string][];
  /** The result or the exception; empty if there is neither. */
  outcome: string;
}

/** Reads a call's text from the trace. */
export function textOfCall(trace: Trace, call: Call): CallText {
  const entry = trace.entryOf(call);
  const taken = new Set<string | null>([null]);
  const named = byParameter(argumentsOf(entry, trace.definitionOf(call).params))
    .map(({ name, value }, position): [string, string] => {
      // Names become keys, and a function may have several parameters called `_`.
      const key = taken.has(name) ? `#${position + 1}` : name!;
      taken.add(name);
      return [key, value];
    });
  return Object.assign(entry, { named, outcome: trace.outcomeOf(call) });
}
