// Writes docs/reference.md from a conversation with the MCP server. With --check it fails if the
// file is stale. It needs node, python3, clangd, clang-tidy and a way to confine commands.
import { Client } from "@modelcontextprotocol/sdk/client";
// @ts-types="@modelcontextprotocol/sdk/client/stdio"
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult, Prompt, Tool } from "@modelcontextprotocol/sdk/types.js";
import { join } from "node:path";
import { OPERATIONS } from "../lib/operations/table.ts";
import { cacheFolder } from "../lib/system/user_folders.ts";
import { CHECKOUT } from "./build_steps.ts";
import { writeGenerated } from "./generated_file.ts";
import {
  PLACEHOLDERS,
  steadyFields,
  steadyIds,
  steadyPaths,
  steadyTrace,
} from "./steady_values.ts";
import { prepareTour, type ToolCall } from "./tour.ts";
import { inTemporaryFolder } from "../lib/system/files.ts";

function block(language: string, text: string): string {
  return `\`\`\`${language}\n${text.trimEnd()}\n\`\`\``;
}

/** JSON with a line for each key of the top `depth` levels. The formatter folds what is too long. */
function spread(value: unknown, depth: number): string {
  const entries = depth && value?.constructor === Object ? Object.entries(value) : [];
  if (!entries.length) return JSON.stringify(value);
  return `{\n${
    entries.map(([key, each]) => `"${key}": ${spread(each, depth - 1)}`).join(",\n")
  }\n}`;
}

function folded(summary: string, schema: unknown): string {
  return `<details><summary>${summary}</summary>\n\n${
    block("json", spread(schema, 2))
  }\n\n</details>`;
}

async function converse(client: Client, call: ToolCall): Promise<string> {
  const { content: [first], structuredContent, isError } = await client.callTool(
    { ...call },
    undefined,
    { timeout: 300_000 },
  ) as CallToolResult;
  const text = first.type === "text" ? first.text : "";
  if (isError) throw new Error(`${call.name} failed: ${text}`);
  if (structuredContent?.debug_info) {
    if (structuredContent.returncode !== 0) {
      throw new Error(`${call.name}'s command failed: ${text}`);
    }
    steadyTrace(String(structuredContent.debug_info));
  }
  const reply = structuredContent
    ? block("json", spread(steadyFields(structuredContent), 1))
    : block("text", text);
  return `Call:\n\n${block("json", JSON.stringify(call.arguments))}\n\nReply:\n\n${reply}`;
}

function commandOf(tool: Tool): string {
  const operation = OPERATIONS.find(({ name }) => name === tool.name);
  return operation ? `\`ouroboros ${operation.cli.command}\`` : "";
}

function toolSection(tool: Tool, exchange: string | undefined): string {
  if (!exchange && commandOf(tool)) {
    throw new Error(`scripts/tour.ts has no call of ${tool.name}. Add one.`);
  }
  const { title: _, ...hints } = tool.annotations!;
  return [
    `## ${tool.name}`,
    `**${tool.title}.** ${tool.description}`,
    `Annotations: ${Object.entries(hints).map(([key, on]) => `\`${key}: ${on}\``).join(", ")}.`,
    folded("Input schema", tool.inputSchema),
    tool.outputSchema
      ? folded("Output schema", tool.outputSchema)
      : exchange
      ? "It replies in text, and has no output schema."
      : "It replies as the tool that started the run does. See [long runs](installing.md#long-runs).",
    exchange ?? [],
  ].flat().join("\n\n");
}

async function promptSection(client: Client, prompt: Prompt, root: string): Promise<string> {
  const given = { path: join(root, "shop"), command: "node checkout.js" };
  const { messages } = await client.getPrompt({ name: prompt.name, arguments: given });
  return [
    `## The prompt ${prompt.name}`,
    `**${prompt.title}.** ${prompt.description} For \`${
      steadyPaths(JSON.stringify(given), root)
    }\`:`,
    ...messages.map(({ content }) => block("text", content.type === "text" ? content.text : "")),
  ].join("\n\n");
}

async function reference(client: Client, root: string): Promise<string> {
  const [{ tools }, { prompts }] = [await client.listTools(), await client.listPrompts()];
  const exchanges = new Map<string, string>();
  for (const call of prepareTour(root).flat()) {
    exchanges.set(call.name, await converse(client, call));
  }
  const rows = tools.map((tool) =>
    `| [\`${tool.name}\`](#${tool.name}) | ${commandOf(tool)} | ${tool.title} |`
  );
  const page = [
    "# Tool reference",
    "`deno task generate` prints this page from a live conversation with the MCP server, about " +
    "[checkout.js](../examples/discount/checkout.js), a failing Python test and a small C file. The calls are in " +
    "[tour.ts](../scripts/tour.ts). So that the page is the same on every machine:",
    PLACEHOLDERS,
    ["| tool | command | title |", "| - | - | - |", ...rows].join("\n"),
    "## The server's instructions",
    block("text", client.getInstructions()!),
    ...await Promise.all(prompts.map((prompt) => promptSection(client, prompt, root))),
    ...tools.map((tool) => toolSection(tool, exchanges.get(tool.name))),
  ];
  return steadyPaths(steadyIds(page.join("\n\n"), join(root, "tests.info")), root);
}

const page = await inTemporaryFolder(async (root) => {
  const inherited = Object.entries(Deno.env.toObject())
    .filter(([name]) => !name.startsWith("OUROBOROS_"));
  const client = new Client({ name: "reference", version: "0" });
  await client.connect(
    new StdioClientTransport({
      command: Deno.execPath(),
      args: ["run", "-A", join(CHECKOUT, "mcp.ts")],
      env: {
        DENO_DIR: join(cacheFolder(), "deno"),
        ...Object.fromEntries(inherited),
        XDG_CACHE_HOME: join(root, "cache"),
      },
    }),
  );
  try {
    return await reference(client, root);
  } finally {
    await client.close();
  }
});
await writeGenerated(new URL("../docs/reference.md", import.meta.url), page);
