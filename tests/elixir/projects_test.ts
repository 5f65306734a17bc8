import assert from "node:assert/strict";
import { join } from "node:path";
import { walk } from "../../lib/system/walk.ts";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

function manifest(name: string, settings: string) {
  return `defmodule ${name}.MixProject do
  use Mix.Project
  def project, do: [version: "0.1.0", ${settings}]
end
`;
}

function module(name: string, definition: string) {
  return `defmodule ${name} do\n  ${definition}\nend\n`;
}

const UMBRELLA = {
  "mix.exs": manifest("Top", 'apps_path: "apps"'),
  "config/config.exs": `import Config\n${module("Settings", "def level, do: 3")}`,
  "apps/core/mix.exs": manifest("Core", "app: :core"),
  "apps/core/lib/core/math.ex": module("Core.Math", "def double(n), do: n * 2"),
  "apps/core/test/test_helper.exs": "ExUnit.start()\n",
  "apps/web/mix.exs": manifest(
    "Web",
    'app: :web, elixirc_paths: ["lib", "test/support"], deps: [{:core, in_umbrella: true}]',
  ),
  "apps/web/lib/web.ex": module("Web", "def page(n), do: [Core.Math.double(n)]"),
  "apps/web/test/support/client.ex": module("Client", "def get(n), do: Web.page(n)"),
  "apps/web/test/test_helper.exs": "ExUnit.start()\n",
  "apps/web/test/web_test.exs": module(
    "WebTest",
    `use ExUnit.Case
  describe "page" do
    defp visit(n), do: Client.get(n)
    test "doubles", do: for(_ <- 1..3, do: assert(visit(21) == [42]))
  end`,
  ),
};

testWith(["mix"], "elixir: an umbrella builds quietly and gives one call tree", async () => {
  await withFolder(UMBRELLA, async (path) => {
    const { skipped } = await ok("wrap_file", { path });
    assert.deepEqual(
      skipped.map(({ name }: { name: string }) => name).sort(),
      ["Core.MixProject.project/0", "Settings.level/0"]
        .concat(["Top.MixProject.project/0", "Web.MixProject.project/0"]),
    );
    // Mix changes into each application's folder; the trace stays where it started.
    const { code, stdout, stderr } = await shell("mix test --warnings-as-errors", path, {
      OUROBOROS_DEBUG_INFO: "",
      OUROBOROS_MAX_CALLS: "1",
    });
    assert.deepEqual([code, stderr], [0, ""], stdout);
    const trace = join(path, "debug.info");
    assert.deepEqual(readCalls(trace).map((call) => `${call.parent} > ${call.fn} = ${call.r}`), [
      " > WebTest.visit/1 = [42]",
      "visit > Client.get/1 = [42]",
      "get > Web.page/1 = [42]",
      "page > Core.Math.double/1 = 42",
    ]);
    assert.equal(Deno.readTextFileSync(trace).match(/"n":2,"end":true/g)?.length, 4);

    await ok("unwrap", { path });
    for (const [name, text] of Object.entries(UMBRELLA)) {
      assert.equal(Deno.readTextFileSync(join(path, name)), text);
    }
    assert.deepEqual([...walk(path)].filter(({ name }) => name.startsWith("ouroboros")), []);
  });
});

testWith(["elixirc"], "elixir: folders without a manifest compile together", async () => {
  const files = {
    "a/main.ex": module("Main", "def main, do: IO.puts(Other.word())"),
    "b/other.ex": module("Other", 'def word, do: "hello"'),
  };
  await withFolder(files, async (path) => {
    for (const name of Object.keys(files)) await ok("wrap_file", { path: join(path, name) });
    await succeed("elixirc --warnings-as-errors -o out a/*.ex b/*.ex", path);
    assert.equal(await succeed("elixir -pa out -e 'Main.main()'", path), "hello\n");
    assert.deepEqual(readCalls(join(path, "debug.info")).map((call) => call.parent), ["", "main"]);
  });
});

testWith(["mix"], "elixir: the helper does not count against test coverage", async () => {
  const files = {
    "mix.exs": manifest("App", "app: :app"),
    "lib/app.ex": module("App", "def double(n), do: n * 2"),
    "test/test_helper.exs": "ExUnit.start()\n",
    "test/app_test.exs": module("AppTest", 'use ExUnit.Case\n  test "it", do: App.double(2)'),
  };
  await withFolder(files, async (path) => {
    await ok("wrap_file", { path });
    const output = await succeed("mix test --cover 2>&1", path);
    assert.match(output, /100\.00% \| Total/);
    assert.doesNotMatch(output, /Ouroboros/);
    assert.deepEqual(readCalls(join(path, "debug.info")).map((call) => call.r), ["4"]);
  });
});
