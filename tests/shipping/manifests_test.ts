import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import plugin from "../../.claude-plugin/plugin.json" with { type: "json" };
import { VERSION } from "../../lib/version.ts";
import npm from "../../package.json" with { type: "json" };
import server from "../../server.json" with { type: "json" };
import { CHECKOUT } from "../support/cli.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { converse } from "./installed.ts";

Deno.test("the manifests agree, and leave the libraries to deno.json", () => {
  const [listed] = server.packages;
  for (const { version } of [npm, server, listed, plugin]) assert.equal(version, VERSION);
  assert.deepEqual([npm.mcpName, npm.name], [server.name, listed.identifier]);
  const deno = npm.optionalDependencies["@deno/linux-x64-glibc"];
  assert.ok(plugin.mcpServers.ouroboros.args.includes(`deno@${deno}`));
  // `deno add npm:NAME` writes here, where neither JSR nor the bundle would find it.
  assert.deepEqual(Object.keys(npm).filter((key) => /^(dev)?dependencies$/i.test(key)), []);
});

testWith(
  ["actionlint", "skillsaw"],
  "the workflows and the manifests are valid",
  () =>
    withFolder({}, async (folder) => {
      await succeed("actionlint .github/workflows/*.yml", CHECKOUT);
      for (const path of [".claude-plugin", "server.json", "package.json"]) {
        cpSync(join(CHECKOUT, path), join(folder, path), { recursive: true });
      }
      const lint = "skillsaw lint --strict --rule mcp-registry-server-json-valid " +
        "--rule claude-plugin-json-valid --rule mcp-valid-json";
      await succeed(lint, folder);
      writeFiles(folder, {
        "server.json": JSON.stringify({ ...server, description: "x".repeat(101) }),
      });
      assert.equal((await shell(lint, folder)).code, 1, "the schema is really applied");
    }),
);

testWith(["npx"], "the plugin's command starts the server", () =>
  withFolder({}, (folder) => {
    const { command, args } = plugin.mcpServers.ouroboros;
    const words = [command, ...args.map((word) => word.replace("${CLAUDE_PLUGIN_ROOT}", CHECKOUT))];
    return converse({ cli: [], server: words, folder, env: {} }, async (tool) => {
      const wrapped = await tool("wrap_code_snippet", {
        language: "python",
        code: "def f(): pass\n",
      });
      assert.equal(wrapped.functions_wrapped, 1);
    });
  }));
