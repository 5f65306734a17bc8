// Lets a command outlast the request that started it, since many clients give up after 60 s.
import * as z from "zod";
import type { Context, Operation } from "../operations/operation.ts";
import { perform, type Reply } from "../operations/perform.ts";
import { within } from "../system/time_limit.ts";

/** Seconds that a request may wait and still be answered in time. */
export const SAFE_WAIT = 50;

const MOST_KEPT = 50;

const handle = z.string();
const wait = z.number().min(0).optional();

/** The argument that every tool which runs a command gains. */
export const WAIT_FIELD = {
  wait: wait.describe("Seconds until it returns a handle for wait_run."),
};

/** The fields of a reply about a run that has not ended. */
export const RUNNING_REPLY = z.object({
  running: z.literal(true),
  handle,
  seconds: z.number(),
  progress: z.string(),
  debug_info: z.string(),
  note: z.string(),
});

/** A tool that only the server has. It answers as the tool that started the run. */
export type RunTool = Pick<Operation, "name" | "title" | "description" | "effect" | "input">;

/** Waits for a run. */
export const WAIT_RUN: RunTool = {
  name: "wait_run",
  title: "Wait for a run",
  description: `Gives a run's reply, or after wait seconds (${SAFE_WAIT}) how far it is.`,
  effect: "reads",
  input: z.object({ handle, wait }),
};

/** Ends a run. */
export const STOP_RUN: RunTool = {
  name: "stop_run",
  title: "Stop a run",
  description: "Ends a run's processes, and gives its reply.",
  effect: "overwrites",
  input: z.object({ handle }),
};

/** One operation that runs a command. */
export class Run {
  readonly handle: string = `run-${crypto.randomUUID().slice(0, 8)}`;
  readonly operation: Operation;
  readonly reply: Promise<Reply>;
  hasEnded = false;
  readonly #stop = new AbortController();
  readonly #startedAt = performance.now();
  #progress = "starting";
  #trace?: string;

  constructor(operation: Operation, input: unknown, context: Context) {
    this.operation = operation;
    this.reply = perform(operation, input, {
      ...context,
      signal: this.#stop.signal,
      progress: (message) => this.#progress = message || this.#progress,
      onNotice: (message) => this.#progress = message,
      onTrace: (path) => this.#trace = path,
    }).finally(() => this.hasEnded = true);
  }

  stop(): void {
    this.#stop.abort();
  }

  /** The reply, or after `seconds` how far the run is. Meanwhile it reports every second. */
  async wait(seconds: number, progress?: (message: string) => void): Promise<Reply> {
    const ticker = setInterval(() => progress?.(this.#progress), 1000);
    const ended = await within(seconds, this.reply).finally(() => clearInterval(ticker));
    return ended?.value ?? {
      ok: true,
      running: true,
      handle: this.handle,
      seconds: Math.round((performance.now() - this.#startedAt) / 1000),
      progress: this.#progress,
      ...(this.#trace && { debug_info: this.#trace }),
      note: "Not finished. wait_run gives the reply, and stop_run ends it." +
        (this.#trace ? " The trace so far can be read at debug_info." : ""),
    };
  }
}

/** The runs of one server: all that are going, and the latest that have ended. */
export class Runs {
  #all: Run[] = [];
  #isClosed = false;

  start(operation: Operation, input: unknown, context: Context): Run {
    const run = new Run(operation, input, context);
    if (this.#isClosed) run.stop();
    const firstKept = this.#all.length - MOST_KEPT;
    this.#all = [...this.#all.filter(({ hasEnded }, at) => !hasEnded || at > firstKept), run];
    return run;
  }

  find(handle: unknown): Run | undefined {
    return this.#all.find((run) => run.handle === handle);
  }

  /** Ends every run, and any that is started later. */
  close(): Promise<unknown> {
    this.#isClosed = true;
    for (const run of this.#all) run.stop();
    return Promise.all(this.#all.map(({ reply }) => reply));
  }
}
