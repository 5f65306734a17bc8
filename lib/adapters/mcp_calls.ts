import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import type { Context, Operation } from "../operations/operation.ts";
import { checkInput, perform, repliesInText, type Reply } from "../operations/perform.ts";
import type { Policy } from "../process/policy.ts";
import { REPLY_BUDGET } from "./fit_reply.ts";
import { type Run, Runs, type RunTool, SAFE_WAIT, STOP_RUN, WAIT_RUN } from "./mcp_runs.ts";
import { OFFERED, resultOf, withWait } from "./mcp_tools.ts";

const DEFAULT_TIMEOUT_SECONDS = 300;

const PROSE = ["network", "not_enforced"], AS_BEFORE = "as in the last reply";

/** What one request brings besides its arguments. `progress` is there if the client asked for it. */
type Caller = Pick<Context, "progress"> & { signal: AbortSignal };

function failure(error: string): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify({ ok: false, error }) }], isError: true };
}

/** Answers the tool calls of one client. */
export class ToolCalls {
  readonly runs: Runs = new Runs();
  readonly #context: Context;
  readonly #safeWait: number;
  #confinement: Record<string, unknown> = {};

  constructor(policy: Policy, safeWait: number = SAFE_WAIT) {
    this.#safeWait = safeWait;
    this.#context = { policy, replyBudget: REPLY_BUDGET, defaultTimeout: DEFAULT_TIMEOUT_SECONDS };
  }

  async answer(name: string, input: unknown, caller: Caller): Promise<CallToolResult> {
    const runTool = [WAIT_RUN, STOP_RUN].find((tool) => tool.name === name);
    if (runTool) return await this.#follow(runTool, input, caller);
    const operation = OFFERED.find((each) => each.name === name);
    if (!operation) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${name}.`);
    }
    if (operation.effect === "runs") return await this.#start(operation, input, caller);
    return resultOf(operation, await perform(operation, input, { ...this.#context, ...caller }));
  }

  async #start(operation: Operation, input: unknown, caller: Caller): Promise<CallToolResult> {
    const checked = checkInput(withWait(operation), input);
    if (typeof checked === "string") return resultOf(operation, { ok: false, error: checked });
    // A program that reads a reply's fields counts on them, so it gets a handle only by asking.
    const usualWait = repliesInText(operation) && !caller.progress ? this.#safeWait : Infinity;
    const { wait, ...own } = input as Record<string, unknown>;
    const run = this.runs.start(operation, own, this.#context);
    const stop = (): void => run.stop();
    if (caller.signal.aborted) stop();
    caller.signal.addEventListener("abort", stop);
    return await this.#await(run, Number(wait ?? usualWait), caller)
      .finally(() => caller.signal.removeEventListener("abort", stop));
  }

  async #follow(tool: RunTool, input: unknown, caller: Caller): Promise<CallToolResult> {
    const checked = checkInput(tool, input);
    if (typeof checked === "string") return failure(checked);
    const run = this.runs.find(checked.handle);
    if (!run) {
      return failure("No run has that handle. Handles end with the server: start the run again.");
    }
    if (tool === STOP_RUN) run.stop();
    return await this.#await(run, Number(checked.wait ?? this.#safeWait), caller);
  }

  async #await(run: Run, seconds: number, { progress, signal }: Caller): Promise<CallToolResult> {
    const reply = await run.wait(seconds, (message) => signal.aborted || progress?.(message));
    // A cancelled request's answer is not sent, so it tells the client nothing.
    return resultOf(run.operation, signal.aborted ? reply : this.#withoutRepeats(reply));
  }

  /** The prose of `confinement` is said once. Its fields stay, with their types, for programs. */
  #withoutRepeats(reply: Reply): Reply {
    if (!reply.ok || !reply.confinement) return reply;
    const before = this.#confinement, now = reply.confinement as Record<string, unknown>;
    this.#confinement = now;
    const brief = Object.entries(now).map(([key, value]) => {
      const said = JSON.stringify(value);
      const isRepeated = PROSE.includes(key) && said.length > 40 &&
        said === JSON.stringify(before[key]);
      return [key, !isRepeated ? value : Array.isArray(value) ? [AS_BEFORE] : AS_BEFORE];
    });
    return { ...reply, confinement: Object.fromEntries(brief) };
  }
}
