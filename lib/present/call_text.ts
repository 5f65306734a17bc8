import { printable } from "../system/printable.ts";
import { namedArguments } from "../trace/index/arguments.ts";
import type { Call } from "../trace/index/call.ts";
import type { TracedFunction } from "../trace/index/definitions.ts";
import { asText } from "../trace/scan/line.ts";
import { clip } from "../system/phrases.ts";
import type { Trace } from "../trace/index/trace.ts";
import type { Run } from "../trace/index/trace_index.ts";

/** At this width no value of a conforming record is cut again. */
export const FULL_WIDTH = 260;

/** Enough of a call to find its text. */
export type CallRef = Pick<Call, "entry" | "exit" | "definition" | "outcome" | "late">;

interface Texts {
  id: string;
  args: string[];
  outcome: string;
}

/** Spells calls for text replies. Each is read from the trace once, and can steer no terminal. */
export class CallPrinter {
  readonly #texts = new Map<number, Texts>();

  constructor(readonly trace: Trace) {}

  id(call: CallRef): string {
    return this.#textsOf(call).id;
  }

  name(call: Pick<Call, "definition">): string {
    return showName(this.trace.functionOf(call));
  }

  /** `file:line`, or empty. */
  place(call: CallRef): string {
    const { file, line } = this.trace.definitionOf(call);
    return file === null ? "" : printable(line === null ? file : `${file}:${line}`);
  }

  /** `(count=2, price=3)`, each value cut to `width`, or to less if there are many. */
  arguments(call: CallRef, width: number): string {
    if (this.trace.definitionOf(call).minimal || call.entry === call.exit) return "(…)";
    const { args } = this.#textsOf(call);
    const each = width >= FULL_WIDTH ? width : Math.max(24, width * Math.min(1, 3 / args.length));
    const shown = args.map((value) => clip(value, Math.floor(each))).join(", ");
    return `(${clip(shown, width >= FULL_WIDTH ? Infinity : width * 4)})`;
  }

  /** ` → 6`, ` raised KeyError: 'a'` or ` in flight`. */
  ending(call: CallRef, width: number): string {
    const { outcome } = this.#textsOf(call);
    if (call.outcome === "in_flight") return " in flight";
    if (call.outcome === "unknown") return " ended, outcome unknown";
    if (call.outcome === "raised") return ` raised ${clip(outcome, width * 2)}`;
    return outcome === "" ? "" : ` → ${clip(outcome, Math.floor(width * 1.5))}`;
  }

  /** `Cart.total(count=2, price=3)`. */
  invocation(call: CallRef, width: number): string {
    return this.name(call) + this.arguments(call, width);
  }

  /** The invocation and its ending. */
  call(call: CallRef, width: number): string {
    return this.invocation(call, width) + this.ending(call, width);
  }

  /** ` [cart.py:12 id=k3j9-7]`, with any other remarks first. */
  tag(call: CallRef, ...remarks: string[]): string {
    const id = this.id(call);
    const late = call.late ? "args read late" : "";
    const parts = [...remarks, late, this.place(call), id && `id=${id}`].filter(Boolean);
    return parts.length === 0 ? "" : ` [${parts.join(" ")}]`;
  }

  #textsOf(call: CallRef): Texts {
    let texts = this.#texts.get(call.entry);
    if (texts === undefined) {
      const entry = this.trace.entryOf(call);
      texts = {
        id: printable(clip(entry.id, 200)),
        args: namedArguments(entry, this.trace.definitionOf(call).params).map(printable),
        outcome: printable(this.trace.outcomeOf(call)),
      };
      this.#texts.set(call.entry, texts);
    }
    return texts;
  }
}

/** A function's name for a text reply. */
export function showName({ name }: Pick<TracedFunction, "name">): string {
  return printable(clip(name, 160)) || "(unnamed)";
}

/** What the `exec` record of a run says. */
export interface RunEnding {
  command: string;
  /** As `exited with status 1`. */
  status: string;
  failed: boolean;
  stdout: string;
  stderr: string;
}

/** How a run ended, if the trace tells. */
export function endingOf(trace: Trace, run: Run | undefined): RunEnding | undefined {
  if (run?.exec === undefined) return undefined;
  const { cmd, rc, signal, timed_out, cancelled, out, err } = trace.lines.at(run.exec).other;
  const killed = signal ? `was killed by ${asText(signal)}` : "";
  const status = timed_out
    ? "timed out"
    : cancelled
    ? "was cancelled"
    : killed || `exited with status ${asText(rc) || "unknown"}`;
  return {
    command: printable(clip([cmd].flat().map(asText).join(" "), 400)),
    status: printable(clip(status, 60)),
    failed: asText(rc) !== "0",
    stdout: asText(out ?? ""),
    stderr: asText(err ?? ""),
  };
}

/** Callers from the nearest, as `b(x=1) < a ×3 < main`. `spell` gives those to be told in full. */
export function showCallers(
  speller: CallPrinter,
  callers: Call[],
  isCut: boolean,
  spell: (caller: Call, position: number) => string | undefined,
  mostNames: number,
): string {
  const steps: { text: string; times: number; isFull: boolean }[] = [];
  callers.forEach((caller, position) => {
    const full = spell(caller, position);
    const text = full ?? speller.name(caller);
    if (full === undefined && steps.at(-1)?.text === text) steps[steps.length - 1].times++;
    else steps.push({ text, times: 1, isFull: full !== undefined });
  });
  const parts = steps.map(({ text, times, isFull }, position) => {
    const isKept = isFull || position < mostNames || (position === steps.length - 1 && !isCut);
    return !isKept ? "…" : times > 1 ? `${text} ×${times}` : text;
  });
  if (isCut) parts.push("…");
  return parts.filter((part, at) => part !== "…" || parts[at - 1] !== "…").join(" < ");
}
