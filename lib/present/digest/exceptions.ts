import { printable } from "../../system/printable.ts";
import {
  type Failure,
  type FailureVisitor,
  followFailures,
  splitFailure,
} from "../../trace/index/failures.ts";
import { findLineages, type Lineage } from "../../trace/index/lineage.ts";
import { interleave } from "../../trace/query/lists.ts";
import { showNamed } from "../call_phrases.ts";
import { type CallPrinter, FULL_WIDTH, showCallers } from "../call_text.ts";
import { clip, plural } from "../../system/phrases.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import type { Section } from "./section.ts";

const MOST_KINDS = 5000;
/** Past this many wordings of one type in one function, the rest count as one kind. */
const MOST_WORDINGS = 12;
/** How many different messages are remembered of one kind, and in all. */
const [MESSAGES_OF_ONE, MOST_MESSAGES] = [100, 5000];
const VARIABLE_PARTS = /'[^']*'?|"[^"]*"?|\w*\d\w*/g;

/** The exceptions of one type and wording that began in one function. */
interface Kind {
  type: string;
  site: string;
  count: number;
  example: Failure;
  /** How often each text was raised, for the first texts to appear. */
  texts: Map<string, number>;
  lineage?: Lineage;
}

/** The distinct exceptions and returned failures of a run, each at the call where it began. */
export class Exceptions {
  /** How many of the kinds differ in type or function, and not only in wording. They come first. */
  readonly distinct: number;
  /** The most other messages that any kind can show. */
  readonly messages: number;

  private constructor(
    readonly kinds: Kind[],
    readonly raises: number,
    readonly inPassingTests: number,
    readonly printer: CallPrinter,
  ) {
    this.distinct = new Set(kinds.map((kind) => kind.site)).size;
    this.messages = kinds.reduce((most, kind) => Math.max(most, kind.texts.size), 0);
  }

  /** `most` is how many could be shown at all. */
  static async find(
    trace: Trace,
    span: Span,
    printer: CallPrinter,
    most: number,
  ): Promise<Exceptions> {
    const sorter = new Sorter(trace, span);
    await followFailures(trace, span, sorter);
    const kinds = rank([...sorter.kinds.values()]);
    const shown = kinds.slice(0, most);
    const lineages = await findLineages(trace, shown.map((kind) => kind.example.origin));
    shown.forEach((kind, at) => kind.lineage = lineages[at]);
    return new Exceptions(kinds, sorter.raises, sorter.inPassingTests, printer);
  }

  /** Shows `amount` kinds with up to `messages` others each, the first `traced` with callers. */
  render(amount: number, traced: number, messages: number, width: number): Section {
    if (this.raises === 0) return { lines: [] };
    const query = "read_trace outcome=raised";
    if (amount === 0) return { lines: [], stub: `${plural(this.raises, "exception")} (${query})` };
    const { printer } = this;
    const isReturned = this.kinds.slice(0, amount).some(({ example }) => example.isReturned);
    const lines = [
      `EXCEPTIONS${
        isReturned ? " AND RETURNED FAILURES" : ""
      }, at the call where each began; its callers follow <`,
    ];
    let covered = 0;
    this.kinds.slice(0, amount).forEach((kind, position) => {
      const { example, count, lineage } = kind;
      const { origin, stop, escaped } = example;
      const times = count > 1 ? `×${count}` : "";
      const fate = escaped !== undefined ? "escaped" : stop ? "caught" : "";
      const { exitLine, locals } = printer.state(origin);
      const tag = printer.tagAt(origin, exitLine, times, fate);
      lines.push(` ${printer.call(origin, width, { receiver: position < traced })}${tag}`);
      covered += count;
      const given = printer.invocation(origin, FULL_WIDTH, { receiver: true });
      const news = locals.filter(([name, value]) =>
        ![", ", ")"].some((end) => given.includes(`${name}=${value}${end}`))
      );
      if (position < traced && news.length > 0) lines.push(`   locals: ${showNamed(news, width)}`);
      if (position < traced && lineage?.callers.length) {
        lines.push(`   < ${showCallers(printer, origin, lineage, width >> 1, stop)}`);
      }
      lines.push(...showOtherMessages(kind, messages, width));
    });
    if (covered < this.raises) {
      lines.push(`… ${plural(this.raises - covered, "more exception")} of other kinds: ${query}`);
    }
    if (this.kinds.slice(traced, amount).some((kind) => kind.example.origin.parent !== 0)) {
      lines.push("… other callers: call_tree call_id=ID");
    }
    return { lines };
  }
}

/** The messages that the example does not show, such as the other keys that were missing. */
function showOtherMessages(kind: Kind, most: number, width: number): string[] {
  const { texts, example, count } = kind;
  if (most === 0) return [];
  const shown = [...texts].filter(([text]) => text !== example.text)
    .sort((one, other) => other[1] - one[1]).slice(0, most);
  if (shown.length === 0) return [];
  const parts = shown.map(([text, times]) =>
    clip(printable(splitFailure(text)[1] || text), width * 2) +
    (times > 1 ? ` ×${times}` : "")
  );
  const rest = shown.reduce((left, [, times]) => left - times, count) -
    (texts.get(example.text) ?? 1);
  if (rest > 0) parts.push(`… ${rest} more: read_trace outcome=raised`);
  return [`   also: ${parts.join(" | ")}`];
}

/** Sorts failures into kinds as they begin. */
class Sorter implements FailureVisitor {
  readonly kinds = new Map<string, Kind>();
  raises = 0;
  inPassingTests = 0;
  #texts = 0;
  readonly #wordings = new Map<string, number>();
  readonly #kindOf = new WeakMap<Failure, Kind>();

  constructor(readonly trace: Trace, readonly span: Span) {}

  escaped(failure: Failure): void {
    // One that nothing caught is the better example of its kind.
    const kind = this.#kindOf.get(failure);
    if (kind && kind.example.escaped === undefined) kind.example = failure;
  }

  began(failure: Failure): boolean {
    const { origin: call, text } = failure, test = this.trace.testOf(call);
    const isExpected = test?.outcome === "passed" || test?.outcome === "skipped";
    if (isExpected && !this.span.tests) {
      this.inPassingTests++;
      return false;
    }
    // The assertion of a failing test is told with that test.
    if (
      call.parent === 0 && test?.failures.length &&
      this.trace.definitionOf(call).file === test.failures[0].file
    ) return false;
    this.raises++;
    const [type] = splitFailure(text);
    const site = `${this.trace.functionOf(call).number} ${type}`;
    const wordings = this.#wordings.get(site) ?? 0;
    let key = `${site} ${text.replace(VARIABLE_PARTS, "")}`;
    if (!this.kinds.has(key) && wordings >= MOST_WORDINGS) key = site;
    if (!this.kinds.has(key) && this.kinds.size < MOST_KINDS) {
      this.kinds.set(key, { type, site, count: 0, example: failure, texts: new Map() });
      this.#wordings.set(site, wordings + 1);
    }
    const kind = this.kinds.get(key);
    if (kind === undefined) return false;
    this.#kindOf.set(failure, kind);
    this.#count(kind, text);
    return kind.example === failure;
  }

  #count(kind: Kind, text: string): void {
    kind.count++;
    const times = kind.texts.get(text) ?? 0;
    if (times === 0 && (kind.texts.size >= MESSAGES_OF_ONE || this.#texts++ >= MOST_MESSAGES)) {
      return;
    }
    kind.texts.set(text, times + 1);
  }
}

/**
 * The last exception to escape comes first, as it may have ended the run. Then one of each type,
 * caught and not, so that a swallowed one is not lost among the hundred that a test suite expects.
 */
function rank(kinds: Kind[]): Kind[] {
  const total = (group: Kind[]): number => group.reduce((sum, kind) => sum + kind.count, 0);
  const rareFirst = [...kinds].sort((one, other) => one.count - other.count);
  const sites = [...Map.groupBy(rareFirst, (kind) => kind.site).values()];
  const types = [
    ...Map.groupBy(
      sites.map(([first]) => first),
      (kind) => `${kind.type} ${kind.example.stop !== undefined}`,
    ).values(),
  ]
    .sort((one, other) => one.length - other.length || total(one) - total(other));
  const lastEscaped = kinds.filter((kind) => kind.example.escaped !== undefined)
    .sort((one, other) => other.example.escaped! - one.example.escaped!).slice(0, 1);
  return [...new Set([...lastEscaped, ...interleave(types), ...interleave(sites)])];
}
