import type { Call } from "./call.ts";
import type { OpenCalls } from "./open_calls.ts";
import type { Span } from "./trace.ts";

/** Finds callers in traces of the earlier tool, which have no `pa`, from the order on a thread. */
export class Nesting {
  readonly #stacks = new Map<number, number[]>();
  readonly #byDepth = new Map<number, number[]>();
  #run = 0;
  #namesCallers = false;

  constructor(readonly open: OpenCalls) {}

  /** Notes that a call began, and gives its caller's key or 0. Calls come in the order of entry. */
  callerOf({ key, parent, thread, entry, duration: depth }: Call, runs: Span[]): number {
    // A crashed run must not adopt the next.
    for (; entry >= runs[this.#run].end; this.#run++) {
      this.#stacks.clear();
      this.#byDepth.clear();
      this.#namesCallers = false;
    }
    if (key < 0) return parent || this.#enterAtDepth(thread, key, depth);
    this.#namesCallers ||= parent !== 0;
    return this.#namesCallers ? parent : this.#enter(thread, key);
  }

  #enter(thread: number, key: number): number {
    const stack = this.#stacks.get(thread);
    if (stack === undefined) this.#stacks.set(thread, [key]);
    else return stack[stack.push(key) - 2];
    return 0;
  }

  /** An entry without an id has a depth and never an end. */
  #enterAtDepth(thread: number, key: number, depth: number): number {
    if (depth < 0) return 0;
    const stack = this.#byDepth.get(thread) ?? [];
    this.#byDepth.set(thread, stack);
    stack.length = depth;
    stack.push(key);
    return stack[depth - 1] ?? 0;
  }

  /** Notes that a call on the thread ended. */
  leave(thread: number): void {
    if (this.#stacks.size === 0) return;
    const stack = this.#stacks.get(thread);
    if (stack === undefined) return;
    while (stack.length > 0 && this.open.get(stack[stack.length - 1]) === undefined) stack.pop();
    if (stack.length === 0) this.#stacks.delete(thread);
  }
}
