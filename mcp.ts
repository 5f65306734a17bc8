/**
 * The `ouroboros-mcp` command: the MCP server on stdio, with the flags of `ouroboros mcp`.
 *
 * @module
 */
import { main } from "./lib/adapters/command_line.ts";

if (import.meta.main) Deno.exit(await main(["mcp", ...Deno.args]));
