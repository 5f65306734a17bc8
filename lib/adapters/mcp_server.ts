import { Server } from "@modelcontextprotocol/sdk/server";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import process from "node:process";
import { perform } from "../operations/perform.ts";
import { OPERATIONS } from "../operations/table.ts";
import type { Policy } from "../process/policy.ts";
import { VERSION } from "../version.ts";
import { REPLY_BUDGET } from "./fit_reply.ts";
import { INSTRUCTIONS, TRACE_PROMPT, tracePrompt } from "./mcp_guidance.ts";
import { resultOf, toolOf } from "./mcp_tools.ts";

const DEFAULT_TIMEOUT_SECONDS = 300;

/** How long requests under way may take to answer once the client has closed our input. */
const LAST_ANSWERS_MS = 1500;

/** Passes on progress messages, at most two a second. */
function progressReporter(
  send: (progress: number, message: string) => void,
): (message: string) => void {
  let sent = 0, sentAt = performance.now();
  return (message) => {
    if (!message || performance.now() - sentAt < 500) return;
    sentAt = performance.now();
    send(++sent, message);
  };
}

function createServer(
  policy: Policy,
  closing: AbortSignal,
  pending: Set<Promise<unknown>>,
): Server {
  const offered = OPERATIONS.filter((operation) => !operation.localOnly);
  const server = new Server(
    { name: "ouroboros", title: "Ouroboros", version: VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: offered.map(toolOf) }));
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [TRACE_PROMPT] }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    if (params.name === TRACE_PROMPT.name) return tracePrompt(params.arguments);
    throw new McpError(ErrorCode.InvalidParams, `There is no prompt named ${params.name}.`);
  });
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }) => {
      const operation = offered.find(({ name }) => name === params.name);
      if (!operation) {
        throw new McpError(
          ErrorCode.InvalidParams,
          `There is no tool named ${params.name}.`,
        );
      }
      const progressToken = params._meta?.progressToken;
      const reply = perform(operation, params.arguments, {
        policy,
        signal: AbortSignal.any([signal, closing]),
        replyBudget: REPLY_BUDGET,
        defaultTimeout: DEFAULT_TIMEOUT_SECONDS,
        progress: progressToken === undefined
          ? undefined
          : progressReporter((progress, message) => {
            const params = { progressToken, progress, message };
            sendNotification({ method: "notifications/progress", params }).catch(() => {});
          }),
      });
      pending.add(reply);
      return resultOf(operation, await reply.finally(() => pending.delete(reply)));
    },
  );
  return server;
}

/** Serves MCP on standard input and output until the client leaves or we are told to stop. */
export async function serve(policy: Policy): Promise<void> {
  const closing = new AbortController();
  const pending = new Set<Promise<unknown>>();
  const pause = (ms: number): Promise<void> => new Promise((resume) => setTimeout(resume, ms));
  const answered = (): Promise<unknown> =>
    Promise.race([Promise.all(pending), pause(LAST_ANSWERS_MS)]);

  await createServer(policy, closing.signal, pending).connect(new StdioServerTransport());
  await new Promise<unknown>((stop) => {
    process.stdin.once("end", () => pause(0).then(answered).then(stop));
    process.stdout.on("error", stop);
    Deno.addSignalListener("SIGINT", () => stop(undefined));
    if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", () => stop(undefined));
  });
  // Commands end here and write their `exec` records.
  closing.abort();
  await answered();
  await pause(0);
}
