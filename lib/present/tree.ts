import { Refusal } from "../refusal.ts";
import { BestCalls } from "../trace/query/best.ts";
import type { Call } from "../trace/index/call.ts";
import { Callees } from "../trace/index/callees.ts";
import { Fit } from "./fit.ts";
import { describeGaps } from "../trace/query/gaps.ts";
import { hashText } from "../trace/scan/hash.ts";
import { findCalls, findLineages, KeyMap } from "../trace/index/lineage.ts";
import { interleave } from "../trace/query/lists.ts";
import { withTrace } from "../trace/index/open.ts";
import { CallPrinter, FULL_WIDTH } from "./call_text.ts";
import { clip } from "../system/phrases.ts";
import type { RunChoice, Span, Trace } from "../trace/index/trace.ts";
import { drawNode, type Node } from "./tree_drawing.ts";

/** No line of a tree is shorter, which bounds how many calls need to be fetched. */
const SHORTEST_LINE = 12;
/** How many of the calls that its caller made before a call, and after it, are shown. */
const NEIGHBOURS = 3;

/** Which tree to draw. */
export interface TreeOptions {
  /** The most characters that the tree may take. */
  budget: number;
  /** Without it, the tree of all the roots of a run. */
  callId?: string;
  /** The last run unless given. */
  run?: RunChoice;
  signal?: AbortSignal;
}

/** The calls under one call and its callers, or under the roots, filled breadth-first. */
export function callTree(path: string, options: TreeOptions): Promise<string> {
  return withTrace(path, options.signal, async (trace) => {
    const { budget, callId } = options;
    const spell = new CallPrinter(trace);
    const target = callId ? await findTarget(trace, callId) : undefined;
    const span = target ? trace.span() : trace.span(options.run ?? "last");
    const { callers, isCut } = target
      ? (await findLineages(trace, [target]))[0]
      : { callers: [], isCut: false };
    const top = nodeOf(target, target ? 0 : -1);
    const ranked = await grow(trace, span, top, spell, budget);
    const [before, after] = await findNeighbours(trace, target);
    const name = target ? "" : trace.nameOf(span);
    const gaps = describeGaps(trace, span);
    const start = {
      calls: 0,
      callers: 0,
      neighbours: 0,
      width: Math.max(24, Math.min(48, budget >> 6)),
    };
    const fit = new Fit(budget, start, ({ calls, callers: above, neighbours, width }) => {
      const lines = name ? [`In ${name}:`] : [];
      if (above < callers.length || isCut) {
        const id = spell.id(callers[above] ?? callers.at(-1) ?? target);
        lines.push(
          callers.length ? `… callers above: call_tree call_id=${id}` : "… caller not in the trace",
        );
      }
      for (const caller of callers.slice(0, above).reverse()) {
        lines.push(`caller: ${spell.call(caller, width)}${spell.tag(caller)}`);
      }
      const cuts = new Set<string>();
      const beside = (label: string, siblings: Call[]): string[] =>
        siblings.slice(0, neighbours).map((call) => `${label}: ${spell.call(call, width)}`);
      lines.push(...beside("before", before).reverse());
      drawNode(top, { spell, calls, width, lines, cuts });
      lines.push(...beside("after", after));
      if (Math.max(before.length, after.length) > neighbours && callers.length > 0) {
        cuts.add(`The caller's other calls: call_tree call_id=${spell.id(callers[0])}`);
      }
      if (top.callees === 0 && !target && gaps.length === 0) lines.push("No wrapped code ran.");
      return [...lines, ...cuts, ...gaps].join("\n");
    });
    fit.raise("callers", callers.length, fit.room * 0.3);
    fit.raise("neighbours", NEIGHBOURS, fit.room * 0.15);
    fit.raise("calls", ranked);
    fit.raise("callers", callers.length);
    fit.raise("width", FULL_WIDTH);
    return fit.text();
  });
}

async function findTarget(trace: Trace, id: string): Promise<Call> {
  const [call] = (await findCalls(trace, [hashText(id)])).values();
  if (call !== undefined) return call;
  throw new Refusal(
    `No call has the id ${JSON.stringify(clip(id, 100))} in this trace. ` +
      "Take a call_id from read_trace or trace_digest.",
  );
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

function nodeOf(call: Call | undefined, depth: number): Node {
  return { call, depth, folded: 0, foldedRaised: 0, callees: 0, children: [], rank: Infinity };
}

/** Adds a level a pass until the budget is sure to be full; returns how many calls are ranked. */
async function grow(
  trace: Trace,
  span: Span,
  top: Node,
  spell: CallPrinter,
  budget: number,
): Promise<number> {
  const placed = new Set([top.call?.entry]);
  let ranked = 0;
  let room = budget;
  for (let level = [top]; level.length > 0;) {
    const callees = level.map(() => new Callees(trace, room / SHORTEST_LINE));
    const byCaller = new KeyMap<Callees>();
    for (const [at, { call }] of level.entries()) {
      for (const key of call ? [call.key] : await rootKeys(trace)) byCaller.set(key, callees[at]);
    }
    await trace.eachCall(span, (call) => byCaller.get(call.parent)?.add(call));
    level.forEach((node, at) => {
      node.callees = callees[at].count;
      // Ids that were made up can form a ring.
      node.children = callees[at].fold().filter(({ call }) => !placed.has(call.entry))
        .map((shown) => ({ ...nodeOf(shown.call, node.depth + 1), ...shown }));
    });
    const next = interleave(level.map((node) => troubledFirst(node.children)));
    level = [];
    for (const node of troubledFirst(next)) {
      if (room < 0) break;
      room -= node.depth * 2 + spell.call(node.call!, 24).length;
      node.rank = ranked++;
      placed.add(node.call!.entry);
      level.push(node);
    }
  }
  return ranked;
}

/** The callers that make a call a root: none, or one that the file does not have. */
async function rootKeys(trace: Trace): Promise<number[]> {
  const { absentCallers } = trace.index;
  const present = await findCalls(trace, absentCallers);
  return [0, ...[...absentCallers].filter((key) => !present.has(key))];
}

/** Calls in flight and calls that raised get every other place, from the first. */
function troubledFirst(nodes: Node[]): Node[] {
  const weight = ({ call }: Node): number =>
    call!.outcome === "in_flight" ? 2 : call!.outcome === "raised" ? 1 : 0;
  const troubled = nodes.filter(weight).sort((one, other) => weight(other) - weight(one));
  return interleave([troubled, nodes.filter((node) => weight(node) === 0)]);
}
