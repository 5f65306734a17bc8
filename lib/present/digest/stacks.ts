import { printable } from "../../system/printable.ts";
import { BestCalls } from "../../trace/query/best.ts";
import type { Call } from "../../trace/index/call.ts";
import { lineReached, type NamedValues, stepsOf } from "../../trace/index/details.ts";
import { KeyMap } from "../../trace/index/lineage.ts";
import { interleave } from "../../trace/query/lists.ts";
import { showNamed } from "../call_phrases.ts";
import type { CallPrinter } from "../call_text.ts";
import { clip, plural } from "../../system/phrases.ts";
import { holds, type Span, type Trace } from "../../trace/index/trace.ts";
import type { Section } from "./section.ts";

/** So many of the newest calls in flight, and of the oldest, are arranged into stacks. */
const MOST_FRAMES = 2000;
/** A longer run of frames of one function is shown by its ends until there is room to spare. */
const RECURSION_SHOWN = 3;

interface Frame {
  call: Call;
  /** The calls that it made and that ended. */
  finished: number;
  lastFinished?: Call;
  isCaller: boolean;
  reached?: { line?: number; locals: NamedValues };
  /** Its place in the order in which frames are given room. */
  rank: number;
}

/** The calls in flight, as stacks. */
export class Stacks {
  /** How many frames it can show. */
  readonly size: number;
  /** How many of them are not the middle of a recursion or like another stack. */
  readonly distinct: number;

  /** Each stack runs from its innermost frame to the root, or to a frame of an earlier stack. */
  private constructor(
    readonly count: number,
    readonly stacks: Frame[][],
    readonly printer: CallPrinter,
  ) {
    const alike = [...Map.groupBy(stacks, (stack) => stack[0].call.definition).values()];
    const leading = new Set(alike.flatMap((group) => group.slice(0, 2)));
    const telling = interleave([...leading].map(tellingFrames));
    const all = new Set([...telling, ...interleave(stacks)]);
    [...all].forEach((frame, rank) => frame.rank = rank);
    this.size = all.size;
    this.distinct = telling.length;
  }

  static async find(trace: Trace, span: Span, printer: CallPrinter): Promise<Stacks> {
    const [newest, oldest] = [new BestCalls(MOST_FRAMES), new BestCalls(MOST_FRAMES)];
    let count = 0;
    await trace.eachInFlight((call) => {
      if (!holds(span, call)) return;
      count++;
      newest.offer(call, call.entry);
      oldest.offer(call, -call.entry);
    });
    const byEntry = new Map([...newest.calls(), ...oldest.calls().reverse()].map((call) => [
      call.entry,
      { call, finished: 0, isCaller: false, rank: 0 } as Frame,
    ]));
    const frames = new KeyMap<Frame>();
    for (const frame of byEntry.values()) frames.set(frame.call.key, frame);
    if (count > byEntry.size) {
      await trace.eachInFlight((call) => {
        const frame = frames.get(call.parent);
        if (frame !== undefined && !byEntry.has(call.entry)) frame.isCaller = true;
      });
    }
    if (count > 0) {
      await trace.eachCompleted((call) => {
        const frame = frames.get(call.parent);
        if (frame === undefined) return;
        frame.finished++;
        frame.lastFinished = frame.lastFinished?.assign(call) ?? call.copy();
      });
    }
    const unplaced = new Set(byEntry.values());
    const stacks: Frame[][] = [];
    for (const innermost of unplaced) {
      const stack: Frame[] = [];
      let frame: Frame | undefined = innermost;
      for (; frame && unplaced.delete(frame); frame = frames.get(frame.call.parent)) {
        if (stack.push(frame) > 1) frame.isCaller = true;
      }
      stacks.push(stack);
    }
    return new Stacks(count, stacks, printer);
  }

  render(amount: number, width: number): Section {
    if (this.count === 0) return { lines: [] };
    if (amount === 0) return { lines: [], stub: `${this.count} in flight (read_trace limit=1)` };
    const lines = ["IN FLIGHT (began and never ended), outermost first"];
    for (const stack of this.stacks) {
      if (stack[0].rank >= amount) continue;
      const { call: outermost } = stack[stack.length - 1];
      const thread = printable(clip(this.printer.trace.entryOf(outermost).thread, 60)) || "unknown";
      const caller = printable(clip(this.printer.trace.entryOf(outermost).parentId, 60));
      lines.push(`thread ${thread}${caller ? `, under id=${caller}` : ""}:`);
      const busiest = stack.reduce((most, frame) => frame.finished > most.finished ? frame : most);
      let hidden = 0;
      for (const [at, frame] of [...stack.entries()].reverse()) {
        if (frame.rank >= amount) {
          hidden++;
          continue;
        }
        if (hidden > 0) lines.push(` … ${plural(hidden, "call")}`);
        hidden = 0;
        lines.push(...this.#showFrame(frame, stack[at - 1], width));
        // What a stuck call did last tells a loop from a wait.
        if (frame.lastFinished && amount > 1 && (!frame.isCaller || frame === busiest)) {
          const last = this.printer.call(frame.lastFinished, width);
          lines.push(`   last of ${plural(frame.finished, "recorded call")} it finished: ${last}`);
        }
      }
      if (stack[0].isCaller) lines.push(" … and deeper");
    }
    if (amount < this.count) {
      lines.push(
        `… ${this.count - amount} more in flight: read_trace limit=1, call_tree call_id=ID`,
      );
    }
    return { lines };
  }

  /** A call, at the line that it had reached: that of its own last record, or of its callee's call. */
  #showFrame(frame: Frame, callee: Frame | undefined, width: number): string[] {
    const { printer } = this, { call } = frame;
    frame.reached ??= {
      line: callee && printer.state(callee.call).callLine || lineReached(printer.trace, call),
      locals: [...new Map(stepsOf(printer.trace, call).steps.flatMap(({ values }) => values))],
    };
    const { line, locals } = frame.reached;
    const tag = printer.tagAt(call, line, line ? "at" : "");
    return [
      ` ${printer.invocation(call, width, { receiver: !callee })}${tag}`,
      ...locals.length > 0 ? [`   locals: ${showNamed(locals, width)}`] : [],
    ];
  }
}

/** The frames that say most, innermost first: the first few of each function, and the root. */
function tellingFrames(stack: Frame[]): Frame[] {
  const byFunction = [...Map.groupBy(stack, (frame) => frame.call.definition).values()];
  const kept = new Set(byFunction.flatMap((frames) => [
    ...frames.slice(0, RECURSION_SHOWN - 1),
    frames[frames.length - 1],
  ]));
  const frames = stack.filter((frame) => kept.has(frame));
  return [...new Set([...frames.slice(0, 3), stack[stack.length - 1], ...frames])];
}
