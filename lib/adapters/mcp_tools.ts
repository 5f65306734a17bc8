import type { CallToolResult, Tool, ToolAnnotations } from "@modelcontextprotocol/server";
import { isDeepStrictEqual } from "node:util";
import { type JsonSchema, jsonSchemaOf, portableSchemaOf } from "../operations/json_schema.ts";
import type { Effect, Operation } from "../operations/operation.ts";
import { repliesInText, type Reply } from "../operations/perform.ts";
import { OPERATIONS } from "../operations/table.ts";
import { head } from "../system/head_and_tail.ts";
import { fitReply, REPLY_BUDGET } from "./fit_reply.ts";
import { RUNNING_REPLY, type RunTool, STOP_RUN, WAIT_FIELD, WAIT_RUN } from "./mcp_runs.ts";

const MANY_SHARED = 6;

function hints(readOnly: boolean, destructive: boolean, openWorld: boolean): ToolAnnotations {
  return {
    readOnlyHint: readOnly,
    destructiveHint: destructive,
    idempotentHint: !openWorld,
    openWorldHint: openWorld,
  };
}

const ANNOTATIONS: Record<Effect, ToolAnnotations> = {
  reads: hints(true, false, false),
  adds: hints(false, false, false),
  overwrites: hints(false, true, false),
  runs: hints(false, true, true),
};

/** The operations that are tools. */
export const OFFERED: Operation[] = OPERATIONS.filter(({ localOnly }) => !localOnly);

/** An operation with the arguments that it takes over MCP. */
export function withWait(operation: Operation): Operation {
  if (operation.effect !== "runs") return operation;
  return { ...operation, input: operation.input.extend(WAIT_FIELD) };
}

/** A failure goes out under the same schema, so only `ok` is required. */
function outputSchemaOf({ output, effect }: Operation): Tool["outputSchema"] {
  const properties = {
    ok: { type: "boolean" },
    ...(effect === "runs" && jsonSchemaOf(RUNNING_REPLY).properties),
    ...jsonSchemaOf(output).properties,
    error: { type: "string" },
    truncated: { type: "string" },
  };
  return { type: "object", properties, required: ["ok"] } as Tool["outputSchema"];
}

function toolOf({ name, title, description, effect, input }: RunTool): Tool {
  const inputSchema = portableSchemaOf(input) as Tool["inputSchema"];
  return { name, title, description, inputSchema, annotations: { title, ...ANNOTATIONS[effect] } };
}

/** Where a tool has many optional arguments of an earlier one, it points there, to save context. */
function withoutRepeats(tool: Tool, at: number, tools: Tool[]): Tool {
  const { properties = {}, required = [] } = tool.inputSchema as JsonSchema;
  for (const { name, inputSchema } of tools.slice(0, at)) {
    const shared = Object.keys(properties).filter((field) =>
      !required.includes(field) &&
      isDeepStrictEqual(properties[field], inputSchema.properties?.[field])
    );
    if (shared.length < MANY_SHARED) continue;
    const shorter = structuredClone(tool);
    for (const field of shared) {
      delete (shorter.inputSchema as JsonSchema).properties![field].description;
    }
    return { ...shorter, description: `${tool.description} Options as in ${name}.` };
  }
  return tool;
}

/** What `tools/list` shows. */
export function listTools(): Tool[] {
  return [
    ...OFFERED.map((operation) => ({
      ...toolOf(withWait(operation)),
      ...(!repliesInText(operation) && { outputSchema: outputSchemaOf(operation) }),
    })),
    ...[WAIT_RUN, STOP_RUN].map(toolOf),
  ].map(withoutRepeats);
}

function fitText(text: string): string {
  if (text.length <= REPLY_BUDGET) return text;
  const missing = text.length - REPLY_BUDGET;
  return `${
    head(text, REPLY_BUDGET)
  }\n… ${missing} characters cut; the command line prints them all.`;
}

/** A reply as `tools/call` sends it. */
export function resultOf(operation: Operation, reply: Reply): CallToolResult {
  const inText = repliesInText(operation);
  if (inText && "text" in reply) {
    return { content: [{ type: "text", text: fitText(String(reply.text)) }] };
  }
  const fitted = fitReply(reply, operation.whenCut);
  return {
    content: [{ type: "text", text: JSON.stringify(fitted) }],
    ...(!inText && { structuredContent: fitted }),
    ...(!reply.ok && { isError: true }),
  };
}
