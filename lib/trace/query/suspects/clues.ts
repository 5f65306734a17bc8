// What one failing test tells against each function, apart from which tests ran it.
import type { Call } from "../../index/call.ts";
import { sourceOf, stateOf } from "../../index/details.ts";
import { splitFailure } from "../../index/failures.ts";
import type { Trace } from "../../index/trace.ts";
import { type History, type Moment, nearness } from "./history.ts";

/** Each is from 0 to 1. */
export interface Clues {
  /** It ran under the failed assertion, or shortly before. */
  near: number;
  /** It ran in the test's last statement to call any. */
  last: number;
  /** The test called it itself. */
  direct: number;
  /** The exception or returned failure that the test reports began in it. */
  began: number;
  /** That failure passed through it, or it was running when the test stopped. */
  onStack: number;
  /** A failure began in it, and the code under test caught that. */
  swallowed: number;
  /** It gave a value that the failure's message shows, without having received it. */
  madeValue: number;
  /** What the test's last call returned came from it. */
  madeResult: number;
  /** It did more than pass on a callee's result. */
  ownResult: number;
  /** It changed an object, shortly before the failure. */
  changed: number;
  /** The test is named after it. */
  named: number;
  /** The test's file is named after its file. */
  sameTopic: number;
  /** The test's statements up to the failure name it. */
  mentioned: number;
}

/** The clues of a function against which there is none. */
export const NO_CLUES: Clues = {
  near: 0,
  direct: 0,
  began: 0,
  onStack: 0,
  swallowed: 0,
  madeValue: 0,
  madeResult: 0,
  ownResult: 0,
  last: 0,
  changed: 0,
  named: 0,
  sameTopic: 0,
  mentioned: 0,
};

const FILLER = new Set(["test", "tests", "locals", "callback", "init", "new", "get", "is", "the"]);

/** The words of a name, in lower case, without a plural's `s`. */
function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu) ?? []).map((word) => word.toLowerCase())
    .filter((word) => !FILLER.has(word)).map((word) => word.replace(/(?<=\w{3})s$/, ""));
}

/** The parts of a qualified name, the function's own last. */
function partsOf(name: string): string[] {
  return name.replace(/\/\d+$/, "").split(/\.|::/).filter((part) => part !== "<locals>");
}

function shareOfWords(name: string, words: Set<string>, joined: string): number {
  const own = wordsOf(name);
  const isThere = (word: string): boolean =>
    words.has(word) || (word.length > 3 && joined.includes(word));
  return own.length && own.filter(isThere).length / own.length;
}

function stemOf(file: string): string {
  return wordsOf(file.replace(/^.*\/|\.\w+$/g, "").replace(/[._-]?spec$/i, "")).join("");
}

/** A value as a message might spell it; empty if it is too common to tell anything. */
function telling(value: string): string {
  const bare = value.replace(/…(\(len \d+\))?.*$/, "").replace(/["'`\s]/g, "");
  return /^(true|false|none|null|nil|undefined|void|ok|\W*|.)$/i.test(bare) ? "" : bare;
}

/** `said` is the test's message without quotes and spaces. */
function noteValues(trace: Trace, moments: Moment[], said: string, note: Note): void {
  /** The calls whose result was handed up to the test's last statement. */
  const sources = new Map<Moment, string>();
  for (const moment of moments) {
    const { call, callees } = moment, near = nearness(moment), state = stateOf(trace, call);
    if (state.changed.length || state.changedFields.length) note(call, "changed", near);
    const result = call.outcome === "result" ? trace.outcomeOf(call) : "";
    const isLast = !moment.episode!.distance && (moment.caller?.isTestCode ?? true);
    if (isLast || (sources.has(moment.caller!) && sources.get(moment.caller!) === result)) {
      sources.set(moment, result);
    }
    if (result && trace.outcomeOf(callees.at(-1)?.call ?? { exit: -1 }) === result) continue;
    note(call, "ownResult", 1);
    if (result && sources.has(moment)) note(call, "madeResult", 1);
    if (!telling(result) || !said.includes(telling(result))) continue;
    const { args, kwargs } = trace.entryOf(call);
    const wasGiven = `${args} ${kwargs}`.includes(result) ||
      callees.some((callee) => trace.outcomeOf(callee.call) === result);
    if (!wasGiven) note(call, "madeValue", Math.min(1, telling(result).length / 6) * near ** 0.5);
  }
}

function noteFailures({ failures }: History, leading: Moment[], said: string, note: Note): void {
  const byKey = new Map(leading.map((moment) => [moment.call.key, moment]));
  for (const { text, origin, path, stop } of failures) {
    const moment = byKey.get(origin.key), words = telling(splitFailure(text)[1]) || telling(text);
    if (!moment) continue;
    if (words && said.includes(words.slice(0, 60))) {
      note(origin, "began", 1);
      for (const call of [origin, ...path]) note(call, "onStack", 1);
    } else if (stop && byKey.has(stop.key)) note(origin, "swallowed", nearness(moment));
  }
  for (const { call, callees } of leading.filter(({ call }) => call.exit < 0)) {
    note(call, "onStack", 1);
    if (!callees.some((callee) => callee.call.exit < 0)) note(call, "began", 1);
  }
}

/** The last statements of the test's own code, the one that failed first. */
function statementsBefore(trace: Trace, { test, moments }: History): string[] {
  const { file, line } = test.closest.failures[0] ?? {};
  for (const { call } of moments.filter(({ isTestCode }) => isTestCode)) {
    const source = trace.definitionOf(call).file === file ? sourceOf(trace, call) : undefined;
    if (!source?.lines.has(line!)) continue;
    return [...source.lines].filter(([at]) => at <= line!).map(([, text]) => text).reverse();
  }
  return [];
}

type Note = (call: Call, clue: keyof Clues, strength: number) => void;

/** The clues against each of `definitions`. */
export function cluesOf(
  trace: Trace,
  history: History,
  definitions: number[],
  linesRun: (definition: number) => number[],
): Map<number, Clues> {
  const { closest } = history.test, failure = closest.failures[0];
  const title = closest.number ? closest.name.replace(/^\S*\.\w+::/, "") : "";
  const stack = failure?.stack ?? [];
  const words = new Set(wordsOf(title)), joined = [...words].join("");
  const topic = stemOf(failure?.file ?? closest.file ?? "");
  const statements = statementsBefore(trace, history).map((text) => new Set(text.split(/\W+/)));
  const clues = new Map(definitions.map((definition) => {
    const { name, file } = trace.definitionOf({ definition }), parts = partsOf(name);
    const [own, owner] = [parts.at(-1)!, parts.at(-2) ?? ""];
    const called = wordsOf(own).length ? own : owner, stem = stemOf(file ?? "");
    const isOnStack = stack.some((frame) =>
      frame.file === file && linesRun(definition).includes(frame.line)
    );
    const distance = statements.findIndex((names) => names.has(called));
    return [definition, {
      ...NO_CLUES,
      onStack: Number(isOnStack),
      named: 0.75 * shareOfWords(called, words, joined) * (called === own ? 1 : 0.6) +
        0.25 * shareOfWords(owner || own, words, joined),
      sameTopic: Number(!!stem && !!topic && (topic.includes(stem) || stem.includes(topic))),
      mentioned: distance < 0 ? 0 : 1 / Math.sqrt(1 + distance),
    }];
  }));
  const note: Note = (call, clue, strength) => {
    const known = clues.get(call.definition);
    if (known) known[clue] = Math.max(known[clue], strength);
  };
  const leading = history.moments.filter((moment) => !moment.isTestCode && nearness(moment) > 0);
  for (const moment of leading) {
    note(moment.call, "near", nearness(moment));
    note(moment.call, "last", Math.floor(nearness(moment)));
    if (moment.caller?.isTestCode ?? true) note(moment.call, "direct", nearness(moment) ** 0.5);
  }
  const said = closest.failures.map((each) => each.message).join().replace(/["'`\s]/g, "");
  noteValues(trace, leading.slice(-5000), said, note);
  noteFailures(history, leading, said, note);
  return clues;
}
