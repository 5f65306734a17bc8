import type { Call } from "../trace/index/call.ts";
import type { CallPrinter } from "./call_text.ts";
import { plural, showDuration } from "../system/phrases.ts";

/** Shorter durations are left out, as they would fill the tree and say little. */
const SHORTEST_DURATION = 0.001;

/** A call of a tree. */
export interface Node {
  /** The top of a whole run's tree has none. */
  call?: Call;
  depth: number;
  /** Calls of the same function by the same caller that are folded after this one. */
  folded: number;
  foldedFailed: number;
  callees: number;
  children: Node[];
  /** Its place in the order in which calls get room. */
  rank: number;
}

/** How much of a tree to draw, and where its lines go. */
export interface Drawing {
  printer: CallPrinter;
  calls: number;
  width: number;
  lines: string[];
  /** The last receiver shown. The next is shown only if it differs. */
  receiver?: string;
  /** How to get each kind of thing that was left out. */
  cuts: Set<string>;
}

/** Adds the lines of a call and of those beneath it whose rank is under `calls`. */
export function drawNode(node: Node, drawing: Drawing): void {
  const { printer, lines, cuts } = drawing;
  const { call } = node;
  const indent = "  ".repeat(Math.max(0, node.depth));
  const shown = node.children.filter((child) => child.rank < drawing.calls);
  const hidden = shown.reduce((rest, child) => rest - 1 - child.folded, node.callees);
  if (call !== undefined) {
    const time = call.duration >= SHORTEST_DURATION ? ` ${showDuration(call.duration)}` : "";
    const isAskedAbout = hidden > 0 || shown.some((child) => child.folded > 0);
    const remark = [hidden > 0 ? `+${plural(hidden, "call")}` : "", `id=${printer.id(call)}`];
    const own = printer.state(call).receiver, receiver = own !== drawing.receiver;
    drawing.receiver = own ?? drawing.receiver;
    const tag = node.rank === Infinity
      ? printer.tag(call, remark[0])
      : isAskedAbout || call.outcome !== "result" || call.hasFailed
      ? ` [${remark.join(" ").trim()}]`
      : "";
    lines.push(`${indent}${printer.call(call, drawing.width, { receiver })}${time}${tag}`);
    if (hidden > 0) cuts.add("[+N calls] are not shown: call_tree call_id=ID");
  }
  for (const child of shown) drawNode(child, drawing);
  if (call === undefined && hidden > 0) {
    lines.push(`… ${plural(hidden, "more root call")}: read_trace name=NAME, then call_id=ID here`);
  }
  if (node.folded > 0) {
    const raised = node.foldedFailed > 0 ? `, ${node.foldedFailed} failed` : "";
    lines.push(`${indent}… ${printer.name(call!)} ×${node.folded} more${raised}`);
    cuts.add("Folded repeats: read_trace name=NAME parent_id=ID");
  }
}
