import { Refusal } from "../refusal.ts";
import type { Call } from "./call.ts";
import { Callees } from "./callees.ts";
import { Fit } from "./fit.ts";
import { describeGaps } from "./gaps.ts";
import { hashText } from "./hash.ts";
import { findCalls, findLineages, KeyMap } from "./lineage.ts";
import { interleave } from "./lists.ts";
import { withTrace } from "./open.ts";
import { FULL_WIDTH, Speller } from "./show.ts";
import { clip, plural, showDuration } from "./text.ts";
import type { RunChoice, Span, Trace } from "./trace.ts";

/** No line of a tree is shorter, which bounds how many calls need to be fetched. */
const SHORTEST_LINE = 12;
/** Shorter durations are left out, as they would fill the tree and say little. */
const SHORTEST_DURATION = 0.001;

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

interface Node {
  /** The top of a whole run's tree has none. */
  call?: Call;
  depth: number;
  /** Calls of the same function by the same caller that are folded after this one. */
  folded: number;
  foldedRaised: number;
  callees: number;
  children: Node[];
  /** Its place in the order in which calls get room. */
  rank: number;
}

/** The calls under one call and its callers, or under the roots, filled breadth-first. */
export function callTree(path: string, options: TreeOptions): Promise<string> {
  return withTrace(path, options.signal, async (trace) => {
    const { budget, callId } = options;
    const spell = new Speller(trace);
    const target = callId ? await findTarget(trace, callId) : undefined;
    const span = target ? trace.span() : trace.span(options.run ?? "last");
    const { callers, isCut } = target
      ? (await findLineages(trace, [target]))[0]
      : { callers: [], isCut: false };
    const top = nodeOf(target, target ? 0 : -1);
    const ranked = await grow(trace, span, top, spell, budget);
    const name = target ? "" : trace.nameOf(span);
    const gaps = describeGaps(trace, span);
    const start = { calls: 0, callers: 0, width: Math.max(24, Math.min(48, budget >> 6)) };
    const fit = new Fit(budget, start, ({ calls, callers: above, width }) => {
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
      drawNode(top, { spell, calls, width, lines, cuts });
      if (top.callees === 0 && !target && gaps.length === 0) lines.push("No wrapped code ran.");
      return [...lines, ...cuts, ...gaps].join("\n");
    });
    fit.raise("callers", callers.length, fit.room * 0.3);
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

function nodeOf(call: Call | undefined, depth: number): Node {
  return { call, depth, folded: 0, foldedRaised: 0, callees: 0, children: [], rank: Infinity };
}

/** Adds a level a pass until the budget is sure to be full; returns how many calls are ranked. */
async function grow(
  trace: Trace,
  span: Span,
  top: Node,
  spell: Speller,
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

interface Drawing {
  spell: Speller;
  calls: number;
  width: number;
  lines: string[];
  /** How to get each kind of thing that was left out. */
  cuts: Set<string>;
}

function drawNode(node: Node, drawing: Drawing): void {
  const { spell, lines, cuts } = drawing;
  const { call } = node;
  const indent = "  ".repeat(Math.max(0, node.depth));
  const shown = node.children.filter((child) => child.rank < drawing.calls);
  const hidden = shown.reduce((rest, child) => rest - 1 - child.folded, node.callees);
  if (call !== undefined) {
    const time = call.duration >= SHORTEST_DURATION ? ` ${showDuration(call.duration)}` : "";
    const isAskedAbout = hidden > 0 || shown.some((child) => child.folded > 0);
    const remark = [hidden > 0 ? `+${plural(hidden, "call")}` : "", `id=${spell.id(call)}`];
    const tag = node.rank === Infinity
      ? spell.tag(call, remark[0])
      : isAskedAbout || call.outcome !== "result"
      ? ` [${remark.join(" ").trim()}]`
      : "";
    lines.push(`${indent}${spell.call(call, drawing.width)}${time}${tag}`);
    if (hidden > 0) cuts.add("[+N calls] are not shown: call_tree call_id=ID");
  }
  for (const child of shown) drawNode(child, drawing);
  if (call === undefined && hidden > 0) {
    lines.push(`… ${plural(hidden, "more root call")}: read_trace name=NAME, then call_id=ID here`);
  }
  if (node.folded > 0) {
    const raised = node.foldedRaised > 0 ? `, ${node.foldedRaised} raised` : "";
    lines.push(`${indent}… ${spell.name(call!)} ×${node.folded} more${raised}`);
    cuts.add("Folded repeats: read_trace name=NAME parent_id=ID");
  }
}
