import { namedArguments } from "../../trace/index/arguments.ts";
import type { Call } from "../../trace/index/call.ts";
import type { EntryText, Trace } from "../../trace/index/trace.ts";

const KEYWORD = /^[\p{L}\p{N}_$*]+(?==)/u;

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
  const { params } = trace.definitionOf(call);
  const taken = new Set<string>();
  const named = namedArguments(entry, params).map((text, position): [string, string] => {
    const param = params?.[position];
    const name = param && text.startsWith(`${param}=`) ? param : KEYWORD.exec(text)?.[0];
    // Names become keys, and a function may have several parameters called `_`.
    if (name === undefined || taken.has(name)) return [`#${position + 1}`, text];
    taken.add(name);
    return [name, text.slice(name.length + 1)];
  });
  return Object.assign(entry, { named, outcome: trace.outcomeOf(call) });
}

/** Splits `Type: message`. */
export function splitException(text: string): [type: string, message: string] {
  const colon = text.indexOf(": ");
  return colon < 0 ? [text, ""] : [text.slice(0, colon), text.slice(colon + 2)];
}
