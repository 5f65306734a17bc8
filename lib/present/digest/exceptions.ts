import { printable } from "../../system/printable.ts";
import type { Call } from "../../trace/index/call.ts";
import { findLineages, KeyMap, type Lineage } from "../../trace/index/lineage.ts";
import { groupBy, interleave } from "../../trace/query/lists.ts";
import { type CallPrinter, showCallers } from "../call_text.ts";
import { clip, plural } from "../../system/phrases.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import type { Section } from "./section.ts";

const MOST_KINDS = 5000;
/** Past this many wordings of one type in one function, the rest count as one kind. */
const MOST_WORDINGS = 12;
/** Callers that have ended already never collect what is on its way to them. */
const MOST_RISING = 50_000;
const RISING_PER_CALLER = 8;
/** How many different messages are remembered of one kind, and in all. */
const [MESSAGES_OF_ONE, MOST_MESSAGES] = [100, 5000];
const VARIABLE_PARTS = /'[^']*'?|"[^"]*"?|\w*\d\w*/g;

/** The exceptions of one type and wording that began in one function. */
interface Kind {
  type: string;
  site: string;
  count: number;
  example: Raise;
  /** How often each text was raised, for the first texts to appear. */
  texts: Map<string, number>;
  lineage?: Lineage;
}

/** One exception, followed from the call where it began. */
interface Raise {
  kind?: Kind;
  text: string;
  origin: Call;
  /** The first caller that did not raise it. */
  stop?: Call;
  /** The offset at which it left the outermost wrapped call, if it did. */
  escaped?: number;
}

/** The distinct exceptions of a run, each at the call where it began. */
export class Exceptions {
  /** How many of the kinds differ in type or function, and not only in wording. They come first. */
  readonly distinct: number;
  /** The most other messages that any kind can show. */
  readonly messages: number;

  private constructor(
    readonly kinds: Kind[],
    readonly raises: number,
    readonly spell: CallPrinter,
  ) {
    this.distinct = new Set(kinds.map((kind) => kind.site)).size;
    this.messages = kinds.reduce((most, kind) => Math.max(most, kind.texts.size), 0);
  }

  /** `most` is how many could be shown at all. */
  static async find(
    trace: Trace,
    span: Span,
    spell: CallPrinter,
    most: number,
  ): Promise<Exceptions> {
    const follower = new Follower(trace);
    await trace.eachCall(span, (call) => follower.add(call));
    const kinds = rank([...follower.kinds.values()]);
    const shown = kinds.slice(0, most);
    const lineages = await findLineages(trace, shown.map((kind) => kind.example.origin));
    shown.forEach((kind, at) => kind.lineage = lineages[at]);
    return new Exceptions(kinds, follower.raises, spell);
  }

  /** Shows `amount` kinds with up to `messages` others each, the first `traced` with callers. */
  render(amount: number, traced: number, messages: number, width: number): Section {
    if (this.raises === 0) return { lines: [] };
    const query = "read_trace outcome=raised";
    if (amount === 0) return { lines: [], stub: `${plural(this.raises, "exception")} (${query})` };
    const { spell } = this;
    const lines = ["EXCEPTIONS, at the call where each began; its callers follow <"];
    let covered = 0;
    this.kinds.slice(0, amount).forEach((kind, position) => {
      const { example, count, lineage } = kind;
      const { origin, stop, escaped } = example;
      const times = count > 1 ? `×${count}` : "";
      const fate = escaped !== undefined ? "escaped" : stop ? "caught" : "";
      lines.push(` ${spell.call(origin, width)}${spell.tag(origin, times, fate)}`);
      covered += count;
      const narrow = Math.floor(width / 2);
      const inFull = (caller: Call, distance: number): string | undefined =>
        caller.key === stop?.key
          ? `caught in ${spell.call(caller, narrow)}`
          : distance === 0
          ? spell.invocation(caller, narrow)
          : undefined;
      const names = Math.floor(width / 16);
      if (position < traced && lineage?.callers.length) {
        lines.push(`   < ${showCallers(spell, lineage.callers, lineage.isCut, inFull, names)}`);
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
  const { texts, example, type, count } = kind;
  if (most === 0) return [];
  const shown = [...texts].filter(([text]) => text !== example.text)
    .sort((one, other) => other[1] - one[1]).slice(0, most);
  if (shown.length === 0) return [];
  const parts = shown.map(([text, times]) =>
    clip(printable(text.slice(type.length + 2) || text), width * 2) +
    (times > 1 ? ` ×${times}` : "")
  );
  const rest = shown.reduce((left, [, times]) => left - times, count) -
    (texts.get(example.text) ?? 1);
  if (rest > 0) parts.push(`… ${rest} more: read_trace outcome=raised`);
  return [`   also: ${parts.join(" | ")}`];
}

/** Tells where exceptions began. A call that raises what a call beneath it raised passed it on. */
class Follower {
  readonly kinds = new Map<string, Kind>();
  raises = 0;
  #texts = 0;
  readonly #wordings = new Map<string, number>();
  /** By the key of the caller that they are about to reach. */
  readonly #rising = new KeyMap<Raise[]>();

  constructor(readonly trace: Trace) {}

  add(call: Call): void {
    const arrived = this.#rising.get(call.key);
    if (arrived === undefined && call.outcome !== "raised") return;
    this.#rising.entries.delete(call.key);
    let raise: Raise | undefined;
    if (call.outcome === "raised") {
      const text = this.trace.outcomeOf(call);
      raise = arrived?.findLast((below) => isSame(below.text, text)) ?? this.#begin(call, text);
    }
    for (const other of arrived ?? []) {
      if (other !== raise && other.kind?.example === other) other.stop = call.copy();
    }
    if (raise === undefined) return;
    if (call.parent !== 0) return this.#sendUp(raise, call.parent);
    raise.escaped = call.exit;
    // One that nothing caught is the better example of its kind.
    if (raise.kind && raise.kind.example.escaped === undefined) raise.kind.example = raise;
  }

  #sendUp(raise: Raise, caller: number): void {
    const waiting = this.#rising.get(caller) ?? [];
    if (waiting.push(raise) > RISING_PER_CALLER) {
      const spare = waiting.findIndex((one) => one.kind?.example !== one);
      waiting.splice(spare < 0 || spare === RISING_PER_CALLER ? 0 : spare, 1);
    }
    this.#rising.set(caller, waiting);
    if (this.#rising.entries.size <= MOST_RISING) return;
    for (const key of [...this.#rising.entries.keys()].slice(0, MOST_RISING / 2)) {
      this.#rising.entries.delete(key);
    }
  }

  #begin(call: Call, text: string): Raise {
    this.raises++;
    const raise: Raise = { text, origin: call.copy() };
    const type = typeOf(text);
    const site = `${this.trace.functionOf(call).number} ${type}`;
    const wordings = this.#wordings.get(site) ?? 0;
    let key = `${site} ${text.replace(VARIABLE_PARTS, "")}`;
    if (!this.kinds.has(key) && wordings >= MOST_WORDINGS) key = site;
    if (!this.kinds.has(key) && this.kinds.size < MOST_KINDS) {
      this.kinds.set(key, { type, site, count: 0, example: raise, texts: new Map() });
      this.#wordings.set(site, wordings + 1);
    }
    raise.kind = this.kinds.get(key);
    if (raise.kind) this.#count(raise.kind, text);
    return raise;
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

function typeOf(text: string): string {
  const end = text.indexOf(": ");
  return end < 0 ? text : text.slice(0, end);
}

/** A function wrapped with `minimal` records only the type. */
function isSame(one: string, other: string): boolean {
  return one === other || typeOf(one) === other || one === typeOf(other);
}

/**
 * The last exception to escape comes first, as it may have ended the run. Then one of each type,
 * caught and not, so that a swallowed one is not lost among the hundred that a test suite expects.
 */
function rank(kinds: Kind[]): Kind[] {
  const total = (group: Kind[]): number => group.reduce((sum, kind) => sum + kind.count, 0);
  const rareFirst = [...kinds].sort((one, other) => one.count - other.count);
  const sites = [...groupBy(rareFirst, (kind) => kind.site).values()];
  const types = [
    ...groupBy(
      sites.map(([first]) => first),
      (kind) => `${kind.type} ${kind.example.stop !== undefined}`,
    ).values(),
  ]
    .sort((one, other) => one.length - other.length || total(one) - total(other));
  const lastEscaped = kinds.filter((kind) => kind.example.escaped !== undefined)
    .sort((one, other) => other.example.escaped! - one.example.escaped!).slice(0, 1);
  return [...new Set([...lastEscaped, ...interleave(types), ...interleave(sites)])];
}
