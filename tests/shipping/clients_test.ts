// Two MCP clients that the other tests do not use each call every tool.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { OPERATIONS } from "../../lib/operations/table.ts";
import { callProgram, type ProgramOptions } from "../../lib/system/programs.ts";
import { prepareTour } from "../../scripts/tour.ts";
import { DENO_ENV, entryPoint } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { testWith } from "../support/toolchains.ts";

const TOOLS = OPERATIONS.filter(({ localOnly }) => !localOnly).map(({ name }) => name).sort();

/** These need a handle, so adapters/mcp_runs_test.ts calls them. */
const RUN_TOOLS = ["wait_run", "stop_run"];

function variables(folder: string) {
  return { ...DENO_ENV, XDG_CACHE_HOME: join(folder, "cache") };
}

async function printedJson(program: string, args: string[], options: ProgramOptions) {
  const { code, stdout, stderr } = await callProgram(program, args, options);
  assert.equal(code, 0, stdout + stderr);
  return JSON.parse(stdout);
}

function assertAllSucceeded(results: Record<string, any>) {
  assert.deepEqual(Object.keys(results).sort(), TOOLS);
  for (const [name, { isError, content }] of Object.entries(results)) {
    assert.ok(!isError, `${name}: ${content[0].text}`);
  }
  assert.equal(results.read_trace.structuredContent.records[0].args, '85, "vip"');
  assert.match(results.trace_diff.content[0].text, /21\.25/);
}

testWith(
  ["python-mcp", "node"],
  "the Python SDK calls every tool, and gets the prompt",
  () =>
    withFolder({}, async (folder) => {
      const { offered, results, prompt } = await printedJson(
        "python-mcp",
        [join(import.meta.dirname!, "python_client.py"), Deno.execPath(), ...entryPoint("mcp.ts")],
        { input: JSON.stringify(prepareTour(folder).flat()), env: variables(folder) },
      );
      assert.deepEqual(offered.sort(), [...TOOLS, ...RUN_TOOLS].sort());
      assertAllSucceeded(results);
      assert.match(prompt, /shop.*calls_parsed, malformed and in_flight/s);
    }),
);

testWith(
  ["mcp-inspector", "node"],
  "the Inspector's CLI calls every tool",
  () =>
    withFolder({}, async (folder) => {
      const config = join(folder, "mcp.json");
      const env = { HOME: Deno.env.get("HOME"), ...variables(folder) };
      const ouroboros = { command: Deno.execPath(), args: entryPoint("mcp.ts"), env };
      Deno.writeTextFileSync(config, JSON.stringify({ mcpServers: { ouroboros } }));
      const inspect = (...args: string[]) =>
        printedJson("mcp-inspector", [
          "--cli",
          "--config",
          config,
          "--server",
          "ouroboros",
          ...args,
        ], {
          env: { HOME: folder, NODE_COMPILE_CACHE: join(folder, "node_cache") },
        });

      const { tools } = await inspect("--method", "tools/list", "--strict");
      assert.equal(tools.length, TOOLS.length + RUN_TOOLS.length);
      const results: Record<string, unknown> = {};
      await Promise.all(
        prepareTour(folder).map(async (group) => {
          for (const { name, arguments: input } of group) {
            const call = ["--tool-name", name, "--tool-args-json", JSON.stringify(input)];
            results[name] = await inspect("--method", "tools/call", ...call);
          }
        }),
      );
      assertAllSucceeded(results);
    }),
);
