// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult, Tool, ToolAnnotations } from "@modelcontextprotocol/sdk/types.js";
import { jsonSchemaOf } from "../operations/json_schema.ts";
import type { Effect, Operation } from "../operations/operation.ts";
import { repliesInText, type Reply } from "../operations/perform.ts";
import { head } from "../system/head_and_tail.ts";
import { fitReply, REPLY_BUDGET } from "./fit_reply.ts";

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

/** A failure goes out under the same schema, so only `ok` is required. */
function outputSchemaOf(operation: Operation): Tool["outputSchema"] {
  const properties = {
    ok: { type: "boolean" },
    ...jsonSchemaOf(operation.output).properties,
    error: { type: "string" },
    truncated: { type: "string" },
  };
  return { type: "object", properties, required: ["ok"] };
}

/** An operation as `tools/list` shows it. */
export function toolOf(operation: Operation): Tool {
  const { name, title, description, effect, input } = operation;
  return {
    name,
    title,
    description,
    inputSchema: jsonSchemaOf(input) as Tool["inputSchema"],
    ...(!repliesInText(operation) && { outputSchema: outputSchemaOf(operation) }),
    annotations: { title, ...ANNOTATIONS[effect] },
  };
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
  if (inText && reply.ok) return { content: [{ type: "text", text: fitText(String(reply.text)) }] };
  const fitted = fitReply(reply, operation.whenCut);
  return {
    content: [{ type: "text", text: JSON.stringify(fitted) }],
    ...(!inText && { structuredContent: fitted }),
    ...(!reply.ok && { isError: true }),
  };
}
