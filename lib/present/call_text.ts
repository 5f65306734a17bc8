import { clip } from "../system/phrases.ts";
import { printable } from "../system/printable.ts";
import { argumentsOf } from "../trace/index/arguments.ts";
import type { Call } from "../trace/index/call.ts";
import type { TracedFunction } from "../trace/index/definitions.ts";
import { type CallState, stateOf } from "../trace/index/details.ts";
import type { Lineage } from "../trace/index/lineage.ts";
import type { Trace } from "../trace/index/trace.ts";
import type { Run } from "../trace/index/trace_index.ts";
import { printedId } from "../trace/query/find_call.ts";
import { asText } from "../trace/scan/line.ts";
import {
  type CallFacts,
  showArguments,
  showEffects,
  showEnding,
  showPlace,
  withEffects,
} from "./call_phrases.ts";
import { fieldsUsed } from "./value_text.ts";

export { FULL_WIDTH, showPlace } from "./call_phrases.ts";

/** Enough of a call to find its text. */
export type CallRef = Pick<Call, "entry" | "exit" | "definition" | "outcome" | "late">;

/** What to show of a call besides its arguments. */
export interface Shown {
  receiver?: boolean;
  /** Of a long object, only the fields with these names. */
  fields?: ReadonlySet<string>;
}

type Facts = CallFacts & CallState & { id: string; isTestsOwn: boolean; labelled: Set<number> };

/** Prints calls for text replies. Each is read from the trace once, and can steer no terminal. */
export class CallPrinter {
  readonly #facts = new Map<number, Facts>();
  readonly #testPlaces: Set<string>;

  constructor(readonly trace: Trace) {
    this.#testPlaces = new Set(trace.index.tests.all.map(showPlace).filter(Boolean));
  }

  id(call: CallRef): string {
    return this.#factsOf(call).id;
  }

  name(call: Pick<Call, "definition">): string {
    return showName(this.trace.functionOf(call));
  }

  /** `file:line` of its function, or of another line in that file; empty if unknown. */
  place(call: Pick<Call, "definition">, at?: number): string {
    const { file, line } = this.trace.definitionOf(call);
    return showPlace({ file, line: at ?? line });
  }

  /** What its records hold besides its arguments and outcome. */
  state(call: CallRef): CallState {
    return this.#factsOf(call);
  }

  /** `(count=2, price=3)`, each value cut to `width`, or to less if there are many. */
  arguments(call: CallRef, width: number, shown: Shown = {}): string {
    if (this.trace.definitionOf(call).minimal || call.entry === call.exit) return "(…)";
    const facts = this.#factsOf(call), { fields } = shown;
    const used = fields && {
      values: facts.values.map(({ name, value }) => ({ name, value: fieldsUsed(value, fields) })),
      receiver: facts.receiver && fieldsUsed(facts.receiver, fields),
    };
    // The receiver of a test's own function is the runner's.
    return showArguments({ ...facts, ...used }, width, shown.receiver && !facts.isTestsOwn);
  }

  /** ` → 6`, ` raised KeyError: 'a'` or ` in flight`. */
  ending(call: CallRef, width: number): string {
    return showEnding(this.#factsOf(call), width);
  }

  /** What else it did, a phrase each: `self.litres: 4100 → 4023`, `built Tank(…)`, `yielded 1, 2`. */
  effects(call: CallRef, width: number): string[] {
    return showEffects(this.#factsOf(call), width);
  }

  /** The ending, and then the effects. */
  outcome(call: CallRef, width: number): string {
    return withEffects(this.#factsOf(call), width);
  }

  /** `Cart.total(count=2, price=3)`. */
  invocation(call: CallRef, width: number, shown?: Shown): string {
    return this.name(call) + this.arguments(call, width, shown);
  }

  /** `Tank.drain(by=77) → None; self.litres: 4100 → 4023`. */
  call(call: CallRef, width: number, shown?: Shown): string {
    return this.invocation(call, width, shown) + this.outcome(call, width);
  }

  /** ` [cart.py:12 id=k3j9-7]`, with any other remarks first. */
  tag(call: CallRef, ...remarks: string[]): string {
    return this.tagAt(call, undefined, ...remarks);
  }

  /** The tag, with a line inside the function in place of its first. */
  tagAt(call: CallRef, line: number | undefined, ...remarks: string[]): string {
    const late = call.late ? "args read late" : "";
    const parts = [late, ...remarks, this.place(call, line), `id=${this.id(call)}`];
    return ` [${parts.filter(Boolean).join(" ")}]`;
  }

  /**
   * Names the calls that one reply shows together. An object that several of them hold gets a label
   * such as `@3` if one changed it or two returned it. Within a call, one held twice always does.
   */
  relate(calls: CallRef[]): void {
    const uses = [...new Set(calls.map((call) => this.#factsOf(call)))].flatMap((facts) => {
      // Each process numbers its own objects.
      const process = facts.id.slice(0, facts.id.lastIndexOf("-"));
      const held = [...facts.identities].map(([name, identity]) => {
        const isChanged = facts.changed.some(([changed]) => changed === name) ||
          facts.changedFields.some(([path]) => path.startsWith(name));
        return { facts, process, identity, weight: isChanged ? 2 : 0 };
      });
      const identity = facts.resultIdentity;
      return identity === undefined ? held : [...held, { facts, process, identity, weight: 1 }];
    });
    for (const same of Map.groupBy(uses, (use) => `${use.process} ${use.identity}`).values()) {
      if (same.length < 2 || same.reduce((sum, { weight }) => sum + weight, 0) < 2) continue;
      for (const { facts, identity } of same) facts.labelled.add(identity);
    }
  }

  #factsOf(call: CallRef): Facts {
    let facts = this.#facts.get(call.entry);
    if (facts === undefined) {
      const entry = this.trace.entryOf(call), state = stateOf(this.trace, call);
      const { params, self } = this.trace.definitionOf(call);
      const held = [...state.identities.values(), state.resultIdentity ?? 0];
      facts = {
        ...state,
        id: printedId(entry.id, call),
        isTestsOwn: entry.parentId === "" && this.#testPlaces.has(this.place(call)),
        self,
        values: argumentsOf(entry, params),
        kind: call.outcome,
        outcome: this.trace.outcomeOf(call),
        labelled: new Set(held.filter((identity, at) => held.indexOf(identity) < at)),
      };
      this.#facts.set(call.entry, facts);
    }
    return facts;
  }
}

/** One line for each call, with its place and id. */
export function briefLines(trace: Trace, calls: Call[]): string[] {
  const printer = new CallPrinter(trace);
  printer.relate(calls);
  return calls.map((call) => printer.call(call, 80, { receiver: true }) + printer.tag(call));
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

/**
 * A call's callers from the nearest, each with the line of its call where that is known, as
 * `b(x=1):12 < a:7 ×3 < caught in main() → 0`. `stop` is the one that a failure went no further than.
 */
export function showCallers(
  printer: CallPrinter,
  call: Call,
  { callers, isCut }: Lineage,
  width: number,
  stop?: Call,
): string {
  const steps: { text: string; times: number; isFull: boolean }[] = [];
  callers.forEach((caller, position) => {
    const { callLine } = printer.state(callers[position - 1] ?? call);
    const isStop = caller.key === stop?.key, isFull = isStop || position === 0;
    const named = (isFull ? printer.invocation(caller, width) : printer.name(caller)) +
      (callLine ? `:${callLine}` : "");
    const text = isStop ? `caught in ${named}${printer.ending(caller, width)}` : named;
    if (!isFull && steps.at(-1)?.text === text) steps[steps.length - 1].times++;
    else steps.push({ text, times: 1, isFull });
  });
  const parts = steps.map(({ text, times, isFull }, position) => {
    const isKept = isFull || position < width >> 3 || (position === steps.length - 1 && !isCut);
    return !isKept ? "…" : times > 1 ? `${text} ×${times}` : text;
  });
  if (isCut) parts.push("…");
  return parts.filter((part, at) => part !== "…" || parts[at - 1] !== "…").join(" < ");
}
