import { drawEvenly, randomFrom } from "./random.ts";
import type { TrueCall, Truth } from "./truth.ts";

/** All that a question's wording says. It never holds the answer. */
export type Question =
  | { kind: "count"; name: string }
  | { kind: "called"; name: string }
  | { kind: "returned"; name: string; args: string }
  /** `nth` is -1 for the last call. */
  | { kind: "arguments"; name: string; nth: number }
  | { kind: "raised"; exception: string };

/** The kinds of question, in the order of the tables. */
export const KINDS: Question["kind"][] = ["count", "called", "returned", "arguments", "raised"];

/** A question with its true answer. */
export interface Item {
  question: Question;
  answer: string;
  /** The names of the values in an answer that lists arguments. */
  params?: string[];
}

/** What a function with nothing to return is recorded as returning. */
const NOTHING = ["", "None", "undefined", "void", "()"];

/** Whether a recorded text is all of a value, and so can be asked for. */
export function isWhole(text: string | undefined): text is string {
  return text !== undefined && !/…|<not captured>|<masked>|0x7f0000000000/.test(text);
}

/** The question as a model gets it. */
export function wording(question: Question): string {
  switch (question.kind) {
    case "count":
      return `How many times was \`${question.name}\` called? Give a number.`;
    case "called":
      return `Was \`${question.name}\` called at all? Say yes or no.`;
    case "returned":
      return `What did \`${question.name}\` return for the arguments \`${question.args}\`?`;
    case "arguments": {
      const which = question.nth < 0 ? "the last call" : `call number ${question.nth}`;
      return `What were the arguments of ${which} of \`${question.name}\`, ` +
        "with calls counted from 1 as they start?";
    }
    case "raised":
      return `In which function did the exception \`${question.exception}\` begin?`;
  }
}

/** The calls whose `value` is the same in all calls with their `key`. */
function unambiguous(
  calls: TrueCall[],
  key: (call: TrueCall) => string,
  value: (call: TrueCall) => string | undefined,
): TrueCall[] {
  const settled = new Set(
    [...Map.groupBy(calls, key)].filter(([, group]) => new Set(group.map(value)).size === 1)
      .map(([shared]) => shared),
  );
  return calls.filter((call) => settled.has(key(call)));
}

/** Draws up to `each` questions of each kind, evenly over the run, from the truth alone. */
export function drawQuestions({ calls, counts }: Truth, each: number, seed: string): Item[] {
  const draw = <T>(label: string, items: T[], count = each): T[] =>
    drawEvenly(items, count, randomFrom(seed, label));
  const ran = [...new Set(calls.map((call) => call.name))].filter((name) => counts.has(name));
  const idle = [...counts.keys()].filter((name) => counts.get(name) === 0);
  const withArguments = calls.filter((call) =>
    counts.has(call.name) && call.args !== "" && isWhole(call.args)
  );
  const returning = unambiguous(withArguments, (c) => `${c.name}(${c.args})`, (c) => c.result)
    .filter(({ result }) => isWhole(result) && !NOTHING.includes(result));
  const origins = unambiguous(calls.filter((c) => c.isOrigin), (c) => c.raised!, (c) => c.name)
    .filter((call) => counts.has(call.name) && isWhole(call.raised));
  // As many of each, so that always saying yes gains nothing.
  const pairs = Math.min(Math.ceil(each / 2), ran.length, idle.length);
  const items: Item[] = [
    ...draw("count", ran).map((name): Item => ({
      question: { kind: "count", name },
      answer: String(counts.get(name)),
    })),
    ...[...draw("ran", ran, pairs), ...draw("idle", idle, pairs)].map((name): Item => ({
      question: { kind: "called", name },
      answer: counts.get(name) ? "yes" : "no",
    })),
    ...draw("returned", returning).map(({ name, args, result }): Item => ({
      question: { kind: "returned", name, args },
      answer: result!,
    })),
    ...draw("arguments", withArguments).map(({ name, nth, args, params }): Item => ({
      question: { kind: "arguments", name, nth: nth > 1 && nth === counts.get(name) ? -1 : nth },
      answer: args,
      params,
    })),
    ...draw("raised", origins).map(({ name, raised }): Item => ({
      question: { kind: "raised", exception: raised! },
      answer: name,
    })),
  ];
  return [...new Map(items.map((item) => [wording(item.question), item])).values()];
}
