// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { ToolCalls } from "../../lib/adapters/mcp_calls.ts";
import { removeTree } from "../../lib/system/files.ts";
import { DENO_ENV, entryPoint, until } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { withServer } from "../support/mcp.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

/** Runs until the file that it is given exists, so no test depends on the machine's speed. */
const GATED = {
  "shop/main.js": `function price(n) { return n * 2; }
price(21);
const timer = setInterval(() => require("fs").existsSync(process.argv[2]) && clearInterval(timer), 20);
`,
};

function gated(folder: string, gate: string) {
  return { dir: join(folder, "shop"), command: ["node", "main.js", join(folder, gate)] };
}

const processesOf = (folder: string, gate: string) =>
  succeed(`ps -eo args | grep -c "[m]ain.js ${join(folder, gate)}"; :`, "/").then(Number);

testWith(
  ["node", "ps"],
  "a run can be left, read so far, waited for, stopped and cancelled",
  () =>
    withFolder(GATED, (folder) =>
      withServer(async ({ tool }) => {
        const { handle, running } = await tool("trace_run", { ...gated(folder, "a"), wait: 0 });
        assert.equal(running, true);
        await until(async () => {
          const { debug_info: path } = await tool("wait_run", { handle, wait: 0.1 });
          return path && (await tool("read_trace", { path })).records?.[0]?.outcome === "42";
        });
        Deno.writeTextFileSync(join(folder, "a"), "");
        const first = await tool("wait_run", { handle });
        assert.match(first.digest, /price/);
        assert.equal(first.returncode, 0);
        assert.doesNotMatch(JSON.stringify(first.confinement), /as in the last/);

        const second = await tool("trace_run", { ...gated(folder, "b"), wait: 0 });
        await until(() => processesOf(folder, "b"));
        const stopped = await tool("stop_run", { handle: second.handle });
        assert.deepEqual([stopped.cancelled, await processesOf(folder, "b")], [true, 0]);
        assert.deepEqual(Object.keys(stopped.confinement), Object.keys(first.confinement));
        assert.match(JSON.stringify(stopped.confinement), /as in the last reply/);

        const cancel = new AbortController();
        const third = tool("trace_run", gated(folder, "c"), { signal: cancel.signal });
        await until(() => processesOf(folder, "c"));
        cancel.abort();
        await assert.rejects(third);
        await until(async () => !await processesOf(folder, "c"));
        assert.match(await tool("wait_run", { handle: "none" }), /No run has that handle/);
      }, { env: { XDG_CACHE_HOME: join(folder, "cache") } })),
);

testWith(
  ["node"],
  "a client pinned to 2026-07-28 connects, and hears of progress",
  () =>
    withFolder(GATED, async (folder) => {
      const client = new Client({ name: "test", version: "0" }, {
        versionNegotiation: { mode: { pin: "2026-07-28" } },
      });
      const env = { ...Deno.env.toObject(), ...DENO_ENV, XDG_CACHE_HOME: join(folder, "cache") };
      await client.connect(
        new StdioClientTransport({ command: Deno.execPath(), args: entryPoint("mcp.ts"), env }),
      );
      try {
        assert.match(client.getInstructions()!, /^The loop is/);
        await client.listTools();
        const result: any = await client.callTool(
          { name: "trace_run", arguments: gated(folder, "gate") },
          {
            onprogress: ({ progress }) =>
              progress > 1 && Deno.createSync(join(folder, "gate")).close(),
          },
        );
        assert.equal(result.structuredContent.returncode, 0);
        assert.ok(existsSync(join(folder, "gate")));
      } finally {
        await client.close();
      }
    }),
);

testWith(
  ["node"],
  "only explain_failure, with no progress asked for, gives a handle by itself",
  () =>
    withFolder(GATED, async (folder) => {
      const calls = new ToolCalls({}, 0), { signal } = new AbortController();
      const text = async (name: string, input: object, progress?: () => void) =>
        ((await calls.answer(name, input, { signal, progress })).content[0] as any).text;
      const input = gated(folder, "gate");
      const { handle } = JSON.parse(await text("explain_failure", input));
      Deno.writeTextFileSync(join(folder, "gate"), "");
      assert.match(await text("wait_run", { handle, wait: 600 }), /status 0/);
      assert.match(await text("explain_failure", input, () => {}), /status 0/);
      const { returncode, debug_info } = JSON.parse(await text("trace_run", input));
      assert.equal(returncode, 0);
      // In this process the run's folder is in the real cache.
      removeTree(/^.*\/ouroboros\/shop-\w+/.exec(debug_info)![0]);
    }),
);
