/**
 * What a text states about a run. Each form of text is read into the same facts, without sight of
 * any question, and one rule answers from the facts. A value that merely occurs is thus no answer.
 */
import { splitValues } from "../../lib/trace/index/arguments.ts";
import { CUT, type Query } from "./arms.ts";
import { isWhole, type Question } from "./questions.ts";
import { argumentsOf } from "./truth.ts";

interface ShownCall {
  name: string;
  args: string;
  result?: string;
  /** Which calls of its function it is known to be; -1 is the last. */
  places: number[] | "all";
}

/** The facts in one or more texts. */
export class Evidence {
  readonly #calls: ShownCall[] = [];
  readonly #counts = new Map<string, number>();
  readonly #ran = new Set<string>();
  /** The function in which an exception began, by its text. */
  readonly #origins = new Map<string, string>();
  #namesAllThatRan = false;

  /** Reads every call's JSON Lines. */
  readRecords(text: string): this {
    const byId = new Map<string, ShownCall>();
    for (const record of text.split("\n").filter(Boolean).map((line) => JSON.parse(line))) {
      const name: string = record.fn;
      if (record.p === "in") {
        this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
        byId.set(record.id, { name, args: argumentsOf(record), places: [this.#counts.get(name)!] });
      } else if (record.x === undefined) byId.get(record.id)!.result = record.r;
      else this.#began(record.x, name);
    }
    this.#calls.push(...byId.values());
    this.#namesAllThatRan = byId.size > 0;
    return this;
  }

  /** Reads the baseline. A call's place follows from the start, or from the end and the count. */
  readCounted(text: string): this {
    const [counts, ...lines] = text.split("\n"), cut = lines.indexOf(CUT);
    this.#readCalls([counts]);
    this.#namesAllThatRan = true;
    const ends = cut < 0 ? [lines] : [lines.slice(0, cut), lines.slice(cut + 1).reverse()];
    ends.forEach((end, isTail) => {
      const seen = new Map<string, number>();
      for (const line of end) {
        const [name] = line.split(/(?<=\w)\(/, 1), nth = (seen.get(name) ?? 0) + 1;
        seen.set(name, nth);
        const place = isTail ? this.#counts.get(name)! + 1 - nth : nth;
        this.#readSample(name, line.slice(name.length), [place]);
        const raised = /\) raised (.*)$/.exec(line)?.[1];
        if (raised) this.#began(raised, name);
      }
    });
    return this;
  }

  /** Reads a digest, by the notation that docs/reading-traces.md gives. */
  readDigest(text: string): this {
    for (const section of text.split("\n\n")) {
      const [title, ...lines] = section.split("\n").filter((line) => !line.startsWith("…"));
      if (title.startsWith("EXCEPTIONS")) this.#readExceptions(lines);
      if (title.startsWith("CALLS")) this.#readCalls(lines);
      if (title.startsWith("CALLS of every function that ran")) this.#namesAllThatRan = true;
      if (title.startsWith("NEVER CALLED")) {
        const names = lines.flatMap((line) => line.replace(/^\S+: /, "").split(", "));
        for (const name of names) this.#counts.set(name, 0);
      }
    }
    return this;
  }

  /** Reads the reply to one of the queries that `queryFor` writes. */
  readReply({ tool, input }: Query, text: string): this {
    const reply = JSON.parse(text);
    if (!reply.ok) return this;
    if (tool === "trace_stats") this.#counts.set(input.name as string, reply.total_calls);
    for (const { name, args, kwargs, outcome, outcome_kind: kind } of reply.records ?? []) {
      this.#calls.push({
        name,
        args: argumentsOf({ a: args, k: kwargs }),
        result: kind === "result" ? outcome : undefined,
        places: input.nth === undefined ? [] : [input.nth as number],
      });
      // Calls come in order of completion, so an exception's first is where it began.
      if (input.outcome === "raised") this.#began(outcome, name);
    }
    return this;
  }

  /** The answer that follows from the facts, if one does. Arguments come without their names. */
  answer(question: Question): string | undefined {
    if (question.kind === "raised") return this.#origins.get(question.exception);
    const { name } = question;
    const isAbsent = this.#namesAllThatRan && !this.#ran.has(name);
    const count = this.#counts.get(name) ?? (isAbsent ? 0 : undefined);
    const calls = this.#calls.filter((call) => call.name === name && isWhole(call.args));
    switch (question.kind) {
      case "count":
        return count?.toString();
      case "called":
        return count || this.#ran.has(name) ? "yes" : count === 0 ? "no" : undefined;
      case "returned": {
        const args = withoutNames(question.args);
        return calls.find((call) => isWhole(call.result) && withoutNames(call.args) === args)
          ?.result;
      }
      case "arguments": {
        const wanted = [question.nth, ...question.nth < 0 && count ? [count] : []];
        const call = calls.find(({ places }) =>
          places === "all" || places.some((place) => wanted.includes(place))
        );
        return call && withoutNames(call.args);
      }
    }
  }

  #began(exception: string, name: string): void {
    if (!this.#origins.has(exception)) this.#origins.set(exception, name);
  }

  #readExceptions(lines: string[]): void {
    let name = "", type = "";
    for (const line of lines) {
      const origin = /^ ([^\s(]+)\(.*?\) raised (.*) \[[^[]*\]$/.exec(line);
      if (origin) this.#began(origin[2], origin[1]);
      if (/^ \S/.test(line)) {
        [name, type] = origin ? [origin[1], origin[2].split(": ")[0]] : ["", ""];
      }
      for (const message of /^ {3}also: (.*)/.exec(line)?.[1].split(" | ") ?? []) {
        this.#began(`${type}: ${message.replace(/ ×\d+$/, "")}`, name);
      }
      const catcher = /caught in ([^\s(]+)(\(.*?)(?: < |$)/.exec(line);
      if (catcher) this.#readSample(catcher[1], catcher[2], []);
    }
  }

  #readCalls(lines: string[]): void {
    let name = "", owner = "";
    const count = (shown: string, times: string, isLowerBound: string): void => {
      name = /^(\.|::)/.test(shown) ? owner + shown : shown;
      owner = name.replace(/(\.|::)[^.:]+$/, "");
      this.#ran.add(name);
      if (!isLowerBound) this.#counts.set(name, Number(times));
    };
    for (const line of lines) {
      if (!line.startsWith(" ")) {
        for (const [, shown, times, plus] of line.matchAll(/(\S+) ×(\d+)(\+?)/g)) {
          count(shown, times, plus);
        }
        continue;
      }
      const heading = /^ (\S.*?) ×(\d+)(\+?)(?: \[[^\]]*\])?/.exec(line);
      if (heading) count(heading[1], heading[2], heading[3]);
      const sample = /^(?:#([\d,?]+) |always )?(\(.*?)(?: ×\d+)?$/
        .exec(line.slice(heading?.[0].length ?? 0).trim());
      if (sample) this.#readSample(name, sample[2], sample[1]?.split(",").map(Number) ?? "all");
    }
  }

  #readSample(name: string, text: string, places: ShownCall["places"]): void {
    const [, args, result] = /^\((.*?)\)(?: → (.*)| raised .*|)$/.exec(text) ?? [];
    if (args !== undefined) this.#calls.push({ name, args, result, places });
  }
}

/** A list of arguments with only their values. */
export function withoutNames(args: string): string {
  return splitValues(args).map((value) => value.replace(/^\*{0,2}[\w$]+=/, "")).join(", ");
}
