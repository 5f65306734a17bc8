// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { DENO_ENV, entryPoint } from "./cli.ts";

export interface Session {
  client: Client;
  pid: number;
  /** Calls a tool. Gives the text of a text reply, else the fields. */
  tool(name: string, input: object, options?: object): Promise<any>;
}

/** Runs `use` with the MCP SDK's client connected to a fresh server over stdio. */
export async function withServer(
  use: (session: Session) => Promise<void>,
  { flags = [], env = {} }: { flags?: string[]; env?: Record<string, string> } = {},
) {
  const transport = new StdioClientTransport({
    command: Deno.execPath(),
    args: [...entryPoint("mcp.ts"), ...flags],
    env: { ...Deno.env.toObject(), ...DENO_ENV, ...env },
  });
  const client = new Client({ name: "test", version: "0" });
  await client.connect(transport);
  // The client checks replies against the output schemas that it has listed.
  await client.listTools();
  const tool: Session["tool"] = async (name, input, options) => {
    const result: any = await client.callTool(
      { name, arguments: { ...input } },
      undefined,
      options,
    );
    const [{ text }] = result.content;
    assert.ok(text.length <= 40_000, `a reply of ${text.length} characters`);
    if (!result.structuredContent) return text;
    assert.deepEqual(JSON.parse(text), result.structuredContent);
    assert.equal(result.isError ?? false, !result.structuredContent.ok);
    return result.structuredContent;
  };
  try {
    await use({ client, pid: transport.pid!, tool });
  } finally {
    await client.close();
  }
}
