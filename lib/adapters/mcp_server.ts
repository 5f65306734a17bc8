import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { setTimeout as sleep } from "node:timers/promises";
import type { Policy } from "../process/policy.ts";
import { within } from "../system/time_limit.ts";
import { VERSION } from "../version.ts";
import { ToolCalls } from "./mcp_calls.ts";
import { INSTRUCTIONS, promptFor, TRACE_PROMPT } from "./mcp_guidance.ts";
import { listTools } from "./mcp_tools.ts";
import { StdioTransport } from "./mcp_transport.ts";

/** How long a command may go on once the client has closed our input, and then take to end. */
const GRACE_SECONDS = 1.5;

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

function createServer(calls: ToolCalls, closing: AbortSignal): Server {
  const server = new Server(
    { name: "ouroboros", title: "Ouroboros", version: VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: listTools() }));
  server.setRequestHandler("prompts/list", () => ({ prompts: [TRACE_PROMPT] }));
  server.setRequestHandler("prompts/get", ({ params }) => promptFor(params.name, params.arguments));
  server.setRequestHandler("tools/call", ({ params }, { mcpReq: { signal, notify, _meta } }) => {
    const progressToken = _meta?.progressToken;
    return calls.answer(params.name, params.arguments, {
      signal: AbortSignal.any([signal, closing]),
      progress: progressToken === undefined ? undefined : progressReporter((progress, message) => {
        const params = { progressToken, progress, message };
        notify({ method: "notifications/progress", params }).catch(() => {});
      }),
    });
  });
  return server;
}

/** Serves MCP on standard input and output until the client leaves or we are told to stop. */
export async function serve(policy: Policy): Promise<void> {
  const calls = new ToolCalls(policy), closing = new AbortController();
  const { promise: stopped, resolve: stop } = Promise.withResolvers<void>();
  const transport = new StdioTransport(async (side) => {
    if (side === "input") {
      await within(GRACE_SECONDS, answered());
      calls.runs.close();
      await answered();
    }
    stop();
  });
  async function answered(): Promise<void> {
    while (!transport.isIdle) await sleep(10);
  }

  Deno.addSignalListener("SIGINT", stop);
  if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", stop);
  serveStdio(() => createServer(calls, closing.signal), { transport });
  await stopped;
  closing.abort();
  // Commands end here and write their `exec` records.
  await within(GRACE_SECONDS, Promise.all([calls.runs.close(), answered()]));
}
