// What the calls of one failing test tell against each function.
import type { Call } from "../../index/call.ts";
import { stateOf } from "../../index/details.ts";
import { splitFailure } from "../../index/failures.ts";
import type { Trace } from "../../index/trace.ts";
import { type History, type Moment, nearness } from "./history.ts";
import type { HasPrecedent } from "./precedents.ts";

/** Each is from 0 to 1. */
export interface Clues {
  /** It ran under the failed assertion, or shortly before. */
  near: number;
  /** It ran in the test's last statement to call any. */
  last: number;
  /** It got or gave values with which no passing test is known to have called it. */
  untried: number;
  /** The exception or returned failure that the test reports began in it. */
  began: number;
  /** That failure passed through it, or it was running when the test stopped. */
  onStack: number;
  /** A failure began in it, and the code under test caught that. */
  swallowed: number;
  /** It made what the test's last call returned, or a value that the failure's message shows. */
  madeValue: number;
  /** It changed an object, shortly before the failure. */
  changed: number;
}

/** The clues of a function against which there is none. */
export const NO_CLUES: Clues = {
  near: 0,
  last: 0,
  untried: 0,
  began: 0,
  onStack: 0,
  swallowed: 0,
  madeValue: 0,
  changed: 0,
};

/** Values are compared for so many of the latest calls. */
const MOST_COMPARED = 5000;
/** What a function gives that returns nothing. */
const NOTHING = /^(None|undefined|void|\(\))?$/;
const SPELLING = /["'`\\\s]/g;

/** The definitions of a call, and of the callee whose result it handed up to the test. */
export type Relay = [caller: number, callee: number];

type Note = (call: Call, clue: keyof Clues, strength: number) => void;

/** A value as a message might spell it; empty if it is too common to tell anything. */
function telling(value: string): string {
  const bare = value.replace(/….*$/, "").replace(SPELLING, "");
  return /^(true|false|none|null|nil|undefined|void|ok|\W*|.)$/i.test(bare) ? "" : bare;
}

function noteValues(trace: Trace, moments: Moment[], message: string, note: Note): Relay[] {
  const relays: Relay[] = [];
  /** The calls whose result was handed up to the test's last statement. */
  const sources = new Map<Moment | undefined, string>();
  for (const moment of moments) {
    const { call, caller, callees } = moment, near = nearness(moment), state = stateOf(trace, call);
    if (state.changed.length || state.changedFields.length) note(call, "changed", near);
    const result = call.outcome === "result" ? trace.outcomeOf(call) : "";
    const isLast = near === 1 && (caller?.isTestCode ?? true);
    if (isLast || sources.get(caller) === result) sources.set(moment, result);
    if (result && callees.length && trace.outcomeOf(callees.at(-1)!.call) === result) {
      if (sources.has(moment) && telling(result)) {
        relays.push([call.definition, callees.at(-1)!.call.definition]);
      }
      continue;
    }
    if (!NOTHING.test(result) && sources.has(moment)) note(call, "madeValue", 1);
    if (!telling(result) || !message.includes(telling(result))) continue;
    const { args, kwargs } = trace.entryOf(call);
    if (`${args} ${kwargs}`.includes(result)) continue;
    note(call, "madeValue", Math.min(1, telling(result).length / 6) * Math.sqrt(near));
  }
  return relays;
}

function noteFailures({ failures }: History, leading: Moment[], message: string, note: Note): void {
  const byKey = new Map(leading.map((moment) => [moment.call.key, moment]));
  for (const { text, origin, path, stop } of failures) {
    const moment = byKey.get(origin.key), quoted = /^[^\s"]*\s?"(.+)"\W*$/.exec(text)?.[1];
    const words = telling(quoted ?? splitFailure(text)[1]) || telling(text);
    if (!moment) continue;
    if (words && message.includes(words.slice(0, 60))) {
      note(origin, "began", 1);
      for (const call of [origin, ...path]) note(call, "onStack", 1);
    } else if (stop && byKey.has(stop.key)) note(origin, "swallowed", nearness(moment));
  }
  for (const { call, callees } of leading.filter(({ call }) => call.exit < 0)) {
    note(call, "onStack", 1);
    if (!callees.some((callee) => callee.call.exit < 0)) note(call, "began", 1);
  }
}

/** The clues, by definition, against the functions that led up to a test's failure. */
export function cluesOf(
  trace: Trace,
  history: History,
  hasPrecedent: HasPrecedent,
): { clues: Map<number, Clues>; relays: Relay[] } {
  const clues = new Map<number, Clues>();
  const note: Note = ({ definition }, clue, strength) => {
    const known = clues.get(definition) ?? { ...NO_CLUES };
    known[clue] = Math.max(known[clue], strength);
    clues.set(definition, known);
  };
  const leading = history.moments.filter((moment) => !moment.isTestCode && nearness(moment) > 0);
  for (const moment of leading) {
    const { call } = moment, near = nearness(moment);
    note(call, "near", near);
    note(call, "last", Math.floor(near));
    if (!clues.get(call.definition)!.untried && !hasPrecedent(call)) note(call, "untried", 1);
  }
  const message = history.test.closest.failures.map((each) => each.message).join().replace(
    SPELLING,
    "",
  );
  const relays = noteValues(trace, leading.slice(-MOST_COMPARED), message, note);
  noteFailures(history, leading, message, note);
  return { clues, relays };
}
