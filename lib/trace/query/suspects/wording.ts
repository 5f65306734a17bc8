// What a failing test's words tell: tests are named after, and talk about, the code that they check.
import { type FunctionSource, sourceOf } from "../../index/details.ts";
import type { Trace } from "../../index/trace.ts";
import type { History } from "./history.ts";

/** Each is from 0 to 1. */
export interface Wording {
  /** The test is named after it. */
  named: number;
  /** The test's file is named after its file. */
  sameTopic: number;
  /** Its source has rare words of the test's name. */
  speaksOfTitle: number;
  /** Its source has rare words of the test's last statements, or of the message. */
  speaksOfTest: number;
}

const FILLER = new Set(["test", "locals", "callback", "init", "new", "get", "is", "the", "self"]);
const LAST_STATEMENTS = 12;

/** The words of a text, in lower case and without their endings. */
function wordsOf(text: string): string[] {
  return (text.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+/gu) ?? [])
    .map((word) => word.toLowerCase().replace(/(?<=\w{3})(ing|ed|es|e|s)$/, ""))
    .filter((word) => !FILLER.has(word));
}

function stemOf(file: string): string {
  return wordsOf(file.replace(/^.*\/|\.\w+$/g, "").replace(/[._-]?spec$/i, "")).join("");
}

function shareOfWords(name: string, title: string[]): number {
  const own = wordsOf(name), joined = title.join("");
  const isThere = (word: string): boolean =>
    title.includes(word) || (word.length > 3 && joined.includes(word));
  return own.length && own.filter(isThere).length / own.length;
}

/** The lines of the test's own code up to the one that failed, that one first. */
function linesBefore(trace: Trace, { atFailure }: History): string[] {
  const lines = (atFailure && sourceOf(trace, atFailure.moment.call))?.lines ?? [];
  return [...lines].filter(([at]) => at <= atFailure!.line).map(([, text]) => text)
    .reverse();
}

/** The words of each suspect's name and source. */
export class Vocabulary {
  readonly #words: Set<string>[];
  readonly #uses = new Map<string, number>();

  constructor(
    readonly trace: Trace,
    readonly definitions: number[],
    sources: (FunctionSource | undefined)[],
  ) {
    this.#words = definitions.map((definition, at) => {
      const lines = sources[at]?.lines.values() ?? [];
      return new Set(wordsOf([trace.definitionOf({ definition }).name, ...lines].join(" ")));
    });
    for (const word of this.#words.flatMap((words) => [...words])) {
      this.#uses.set(word, (this.#uses.get(word) ?? 0) + 1);
    }
  }

  /** What a test's words tell against each suspect, in their order. */
  against(history: History): Wording[] {
    const { closest } = history.test, [failure] = closest.failures;
    const title = wordsOf(history.title?.replace(/^\S*\.\w+::/, "") ?? "");
    const topic = stemOf(failure?.file ?? closest.file ?? "");
    const lines = linesBefore(this.trace, history);
    const ofTitle = this.#likeness(title);
    const ofTest = this.#likeness(
      wordsOf([...lines.slice(0, LAST_STATEMENTS), failure?.message].join(" ")),
    );
    return this.definitions.map((definition, at) => {
      const { name, file } = this.trace.definitionOf({ definition }), stem = stemOf(file ?? "");
      const [own, owner = ""] = name.replace(/\/\d+$|\.<locals>/g, "").split(/\.|::/).reverse();
      // A constructor goes by its class.
      const called = wordsOf(own).length ? own : owner;
      return {
        named: 0.75 * shareOfWords(called, title) * (called === own ? 1 : 0.6) +
          0.25 * shareOfWords(owner || own, title),
        sameTopic: Number(!!stem && !!topic && (topic.includes(stem) || stem.includes(topic))),
        speaksOfTitle: ofTitle[at],
        speaksOfTest: ofTest[at],
      };
    });
  }

  /** By inverse document frequency, with a long source held back a little; the best gets 1. */
  #likeness(asked: string[]): number[] {
    const wanted = [...new Set(asked)].filter((word) => word.length > 1);
    const scores = this.#words.map((words) =>
      wanted.filter((word) => words.has(word))
        .reduce((sum, word) => sum + Math.log(this.#words.length / this.#uses.get(word)!), 0) /
      (words.size + 10) ** 0.25
    );
    const best = Math.max(0.5, ...scores);
    return scores.map((score) => score / best);
  }
}
