import { BestCalls } from "../trace/query/best.ts";
import type { Call } from "../trace/index/call.ts";
import { Callees } from "../trace/index/callees.ts";
import { plural } from "../system/phrases.ts";
import { Fit } from "./fit.ts";
import { describeGaps } from "../trace/query/gaps.ts";
import { type CallChoice, findCall } from "../trace/query/find_call.ts";
import { offerNames } from "../trace/index/names.ts";
import { findLineages, KeyMap, rootKeys } from "../trace/index/lineage.ts";
import { interleave } from "../trace/query/lists.ts";
import { withTrace } from "../trace/index/open.ts";
import { CallPrinter, FULL_WIDTH } from "./call_text.ts";
import type { Span, Trace } from "../trace/index/trace.ts";
import { drawNode, type Node } from "./tree_drawing.ts";

/** No line of a tree is shorter, which bounds how many calls need to be fetched. */
const SHORTEST_LINE = 12;
/** How many of the calls that its caller made before a call, and after it, are shown. */
const NEIGHBOURS = 3;

/** Which tree to draw: round the chosen call or, with neither id nor name, from the roots. */
export interface TreeOptions extends CallChoice {
  /** The most characters that the tree may take. */
  budget: number;
  /** How many levels of callees lie below the call or the roots. */
  depth?: number;
  /** Parts of the names of functions to leave out, with the calls beneath them. */
  hide?: string[];
  signal?: AbortSignal;
}

/** The calls under one call and its callers, or under the roots, filled breadth-first. */
export function callTree(path: string, options: TreeOptions): Promise<string> {
  return withTrace(path, options.signal, async (trace) => {
    const { budget, call_id: id, name: asked, nth } = options;
    const printer = new CallPrinter(trace);
    const found = id || asked || nth !== undefined ? await findCall(trace, options) : undefined;
    const target = found?.call;
    const span = target ? trace.span() : trace.span(options.run ?? "last", options.test);
    const { callers, isCut } = target
      ? (await findLineages(trace, [target]))[0]
      : { callers: [], isCut: false };
    const top = nodeOf(target, target ? 0 : -1);
    const hiding = new Hiding(trace, options.hide ?? []);
    const ranked = await grow(span, top, printer, options, hiding);
    printer.relate([...target ? [target] : [], ...ranked]);
    const [before, after] = await findNeighbours(trace, target);
    const name = target ? "" : trace.nameOf(span);
    const heading = found && found.count > 1
      ? [`Call ${found.nth} of ${found.count}; nth chooses another.`]
      : name
      ? [`In ${name}:`]
      : [];
    const gaps = [...hiding.describe(), ...describeGaps(trace, span)];
    const start = {
      calls: 0,
      callers: 0,
      neighbours: 0,
      width: Math.max(24, Math.min(48, budget >> 6)),
    };
    const fit = new Fit(budget, start, ({ calls, callers: above, neighbours, width }) => {
      const lines = [...heading];
      if (above < callers.length || isCut) {
        const id = printer.id(callers[above] ?? callers.at(-1) ?? target);
        lines.push(
          callers.length ? `… callers above: call_tree call_id=${id}` : "… caller not in the trace",
        );
      }
      for (const caller of callers.slice(0, above).reverse()) {
        lines.push(`caller: ${printer.call(caller, width)}${printer.tag(caller)}`);
      }
      const cuts = new Set<string>();
      const beside = (label: string, siblings: Call[]): string[] =>
        siblings.slice(0, neighbours).map((call) => `${label}: ${printer.call(call, width)}`);
      lines.push(...beside("before", before).reverse());
      drawNode(top, { printer, calls, width, lines, cuts });
      lines.push(...beside("after", after));
      if (Math.max(before.length, after.length) > neighbours && callers.length > 0) {
        cuts.add(`The caller's other calls: call_tree call_id=${printer.id(callers[0])}`);
      }
      if (top.callees === 0 && !target && gaps.length === 0) lines.push("No wrapped code ran.");
      return [...lines, ...cuts, ...gaps].join("\n");
    });
    fit.raise("callers", callers.length, fit.room * 0.3);
    fit.raise("neighbours", NEIGHBOURS, fit.room * 0.15);
    fit.raise("calls", ranked.length);
    fit.raise("callers", callers.length);
    fit.raise("width", FULL_WIDTH);
    return fit.text();
  });
}

/** The nearest calls by the same caller, before and after; one more than is shown, if any. */
async function findNeighbours(trace: Trace, target: Call | undefined): Promise<Call[][]> {
  const [before, after] = [new BestCalls(NEIGHBOURS + 1), new BestCalls(NEIGHBOURS + 1)];
  if (target !== undefined && target.parent !== 0) {
    await trace.eachCall(trace.span(), (call) => {
      if (call.parent !== target.parent) return;
      if (call.entry < target.entry) before.offer(call, call.entry);
      if (call.entry > target.entry) after.offer(call, -call.entry);
    });
  }
  return [before.calls(), after.calls()];
}

/** Leaves out the calls of some functions, and counts them. */
class Hiding {
  #count = 0;
  readonly #isHidden: boolean[];
  readonly #unknown: string[];

  constructor(trace: Trace, parts: string[]) {
    const names = trace.index.definitions.all.map(({ name }) => name);
    const has = (name: string, part: string): boolean =>
      name.toLowerCase().includes(part.toLowerCase());
    this.#isHidden = names.map((name) => parts.some((part) => has(name, part)));
    this.#unknown = parts.filter((part) => !names.some((name) => has(name, part)))
      .map((part) => offerNames("function", part, names));
  }

  hides({ definition }: Call): boolean {
    return this.#isHidden[definition] && ++this.#count > 0;
  }

  describe(): string[] {
    const hidden = `Hidden: ${plural(this.#count, "call")}, with all beneath.`;
    return this.#count > 0 ? [hidden, ...this.#unknown] : this.#unknown;
  }
}

function nodeOf(call: Call | undefined, depth: number): Node {
  return { call, depth, folded: 0, foldedFailed: 0, callees: 0, children: [], rank: Infinity };
}

/** Adds a level a pass until the budget is sure to be full; returns the calls, as ranked. */
async function grow(
  span: Span,
  top: Node,
  printer: CallPrinter,
  { budget, depth = Infinity }: TreeOptions,
  hiding: Hiding,
): Promise<Call[]> {
  const { trace } = printer;
  const placed = new Set([top.call?.entry]);
  const ranked: Call[] = [];
  let room = budget;
  for (let level = [top]; level.length > 0;) {
    const callees = level.map(() => new Callees(trace, room / SHORTEST_LINE));
    const byCaller = new KeyMap<Callees>();
    for (const [at, { call }] of level.entries()) {
      for (const key of call ? [call.key] : await rootKeys(trace, span)) {
        byCaller.set(key, callees[at]);
      }
    }
    await trace.eachCall(span, (call) => {
      const siblings = byCaller.get(call.parent);
      if (siblings && !hiding.hides(call)) siblings.add(call);
    });
    level.forEach((node, at) => {
      node.callees = callees[at].count;
      if (node.depth >= depth) return;
      // Ids that were made up can form a ring.
      node.children = callees[at].fold().filter(({ call }) => !placed.has(call.entry))
        .map((shown) => ({ ...nodeOf(shown.call, node.depth + 1), ...shown }));
    });
    const next = interleave(level.map((node) => troubledFirst(node.children)));
    level = [];
    for (const node of troubledFirst(next)) {
      if (room < 0) break;
      room -= node.depth * 2 + printer.call(node.call!, 24).length;
      node.rank = ranked.push(node.call!) - 1;
      placed.add(node.call!.entry);
      level.push(node);
    }
  }
  return ranked;
}

/** Calls in flight and calls that failed get every other place, from the first. */
function troubledFirst(nodes: Node[]): Node[] {
  const weight = ({ call }: Node): number =>
    call!.outcome === "in_flight" ? 2 : call!.hasFailed ? 1 : 0;
  const troubled = nodes.filter(weight).sort((one, other) => weight(other) - weight(one));
  return interleave([troubled, nodes.filter((node) => weight(node) === 0)]);
}
