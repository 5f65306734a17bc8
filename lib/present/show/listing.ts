import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import { argumentsGiven } from "../../trace/index/details.ts";
import type { AnnotatedLine, AnnotatedSource } from "../../trace/query/annotated_source.ts";
import { FULL_WIDTH } from "../call_phrases.ts";
import type { CallPrinter } from "../call_text.ts";
import { type Known, notesOf, wordsIn } from "./line_notes.ts";

/** What a line costs, before its distance from the lines that matter. The cheapest are shown. */
const COSTS = { marked: 0, ran: 1, firstUnrun: 1.5, summary: 3, unrun: 4, aside: 5, prose: 100 };
const LINES_PER_COST = 8, SUMMARY_LINES = 3, CONTINUED_LINES = 4, LONGEST_LINE = 160;
const COMMENT = /^\s*(\/\/|\/\*|\* |#( |$))/;

/** What the signs of a listing mean. */
export const LEGEND = "- not run, │ what happened there, ⇢ a local's next value";

function knownIn({ call, lines }: AnnotatedSource, { trace }: CallPrinter): Known {
  const given = argumentsGiven(trace, call);
  const locals = lines.flatMap(({ visits }) => visits).flatMap(({ values }) => values);
  return {
    words: wordsIn(lines.map(({ text }) => text).join("\n")),
    values: new Set([...given, ...locals].map(({ value }) => value)),
  };
}

/** A call's source with notes beside the lines, of which any number can be shown. */
export class Listing {
  /** How many lines there are, blank ones apart. */
  readonly size: number;
  /** How many of them are code, or open its documentation. */
  readonly code: number;
  /** How many of those ran, or are the first of a stretch that did not. */
  readonly path: number;
  /** Absent unless it is terse. */
  readonly known?: Known;
  readonly #lines: AnnotatedLine[];
  readonly #ranks: Map<AnnotatedLine, number>;
  /** Fitting a budget renders each line many times. */
  readonly #notes = new Map<string, string>();
  readonly #margin: number;
  /** The position of the first statement. */
  readonly #body: number;

  /**
   * `marked` lines get a `!`. The lines round them, or else round `anchors`, are the last to be left
   * out. With `anchors` it is also terse: notes leave out what the listing tells anyway.
   */
  constructor(
    readonly source: AnnotatedSource,
    readonly printer: CallPrinter,
    readonly marked: ReadonlySet<number> = new Set(),
    anchors?: number[],
  ) {
    this.known = anchors && knownIn(source, printer);
    this.#lines = source.lines.filter(({ text }) => text.trim())
      .map((line) => ({ ...line, text: line.text.replaceAll("\t", "  ").trimEnd() }));
    this.#body = this.#lines.findIndex(({ isStatement }) => isStatement);
    const costs = this.#costs(), near = [...marked, ...anchors ?? []];
    if (!near.length) near.push(source.lastLine ?? 0);
    const ranked = this.#lines.map((line, at) => {
      const distance = Math.min(...near.map((anchor) => Math.abs(anchor - line.line)));
      return { line, cost: at === 0 ? -1 : costs[at] + Math.min(2, distance / LINES_PER_COST) };
    }).sort((one, other) => one.cost - other.cost);
    this.#ranks = new Map(ranked.map(({ line }, rank) => [line, rank]));
    this.#margin = Math.min(...this.#lines.map(({ text }) => text.search(/\S/)));
    this.size = this.#lines.length;
    this.code = costs.filter((cost) => cost < COSTS.prose).length;
    this.path = costs.filter((cost) => cost <= COSTS.summary).length;
  }

  /** The `count` lines that matter most, in their order, with values cut to about `width`. */
  render(count: number, width: number): string[] {
    const isShown = this.#lines.map((line) => this.#ranks.get(line)! < count);
    const shown = this.#lines.flatMap((line, at) => {
      if (isShown[at]) return [this.#show(line, width)];
      // The numbers tell of a missing comment or bracket.
      const isCode = at > this.#body && /\w/.test(line.text) && !COMMENT.test(line.text);
      return line.isStatement || isCode ? ["…"] : [];
    });
    return count ? shown.filter((text, at) => text !== "…" || shown[at - 1] !== "…") : [];
  }

  #show(line: AnnotatedLine, width: number): string {
    const sign = this.marked.has(line.line) ? "!" : line.hits === 0 ? "-" : " ";
    const longest = width >= FULL_WIDTH ? Infinity : LONGEST_LINE;
    const text = clip(printable(line.text.slice(this.#margin)), longest);
    const key = `${line.line} ${width}`;
    const notes = this.#notes.get(key) ??
      notesOf(this.source, line, this.printer, width, this.known);
    this.#notes.set(key, notes);
    return `${line.line}${sign} ${text}${notes && `  │ ${notes}`}`;
  }

  /** A line that is no statement goes with the statement above it. */
  #costs(): number[] {
    const head = this.#lines.findIndex(({ text }) => /(:|\{|=>|\bdo)$/.test(text));
    let above: number = COSTS.ran, continued = 0;
    return this.#lines.map((line, at) => {
      if (line.isStatement || line.hits) continued = 0;
      if (this.marked.has(line.line)) return above = COSTS.marked;
      if (at < this.#body) {
        if (at <= head) return at > CONTINUED_LINES ? COSTS.unrun : COSTS.ran;
        return at <= head + SUMMARY_LINES ? COSTS.summary : COSTS.prose;
      }
      if (line.hits === 0) return above = above > COSTS.ran ? COSTS.unrun : COSTS.firstUnrun;
      if (line.isStatement || line.hits) return above = COSTS.ran;
      return COMMENT.test(line.text) || ++continued > CONTINUED_LINES ? COSTS.aside : above;
    });
  }
}
