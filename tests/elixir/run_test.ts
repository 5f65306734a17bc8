import assert from "node:assert/strict";
import { join } from "node:path";
import { ok, refused } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const UNCONFINED = { policy: { unconfined: true } };

function manifest(name: string, settings: string) {
  return `defmodule ${name}.MixProject do
  use Mix.Project
  def project, do: [version: "0.1.0", ${settings}]
  def application, do: [extra_applications: [:logger]]
end
`;
}

const SHOP = {
  "mix.exs": manifest("Shop", 'app: :shop, deps: [{:tax, path: "deps/tax"}]'),
  "deps/tax/mix.exs": manifest("Tax", "app: :tax"),
  "deps/tax/lib/tax.ex": "defmodule Tax do\n  def rate, do: 1\nend\n",
  "lib/shop.ex": `defmodule Shop do
  require Logger

  @doc """
      iex> Shop.price(3)
      4
  """
  def price(n) do
    if n > 100 do
      n - 10
    else
      n * Tax.rate()
    end
  end

  def tag(word), do: word
  def deep(0), do: 0
  def deep(n), do: 1 + deep(n - 1)
  def log, do: Logger.debug(fn -> "hello" end)
end
`,
  "test/test_helper.exs": "ExUnit.start(exclude: [:slow])\n",
  "test/shop_test.exs": `defmodule ShopTest do
  use ExUnit.Case, async: true
  doctest Shop

  setup_all do
    [word: Shop.tag(:all)]
  end

  setup do
    on_exit(fn -> Shop.tag(:exit) end)
  end

  test "discounts" do
    assert Shop.price(200) == 180
  end

  test "meets" do
    Process.register(self(), :first)
    assert_receive :hello, 30_000
    Task.await(Task.async(fn -> Shop.tag(:meets) end))
    assert Shop.deep(20) == 20
  end

  @tag :skip
  test "later", do: Shop.log()

  @tag :slow
  test "never", do: :ok
end

defmodule OtherTest do
  use ExUnit.Case, async: true

  test "greets" do
    Shop.tag(:greets)
    Enum.find(Stream.interval(5), fn _ -> Process.whereis(:first) end)
    send(:first, :hello)
    Shop.log()
    Shop.price(:free)
  end
end

defmodule BrokenTest do
  use ExUnit.Case
  setup_all do: raise("no database")
  test "waits", do: :ok
end
`,
};

const DISCOUNTS = "test discounts (ShopTest)", MEETS = "test meets (ShopTest)";

testWith(["mix"], "elixir: run follows ExUnit, packages, children and releases", async () => {
  await withFolder(SHOP, async (dir) => {
    const run = (script: string, more: object = {}) =>
      ok("trace_run", { dir, command: ["sh", "-c", script], ...more }, UNCONFINED);
    const first = await run("mix test --max-cases 4");
    assert.match(first.stdout, /1 doctest, 6 tests, 3 failures, 1 excluded, 1 invalid, 1 skipped/);
    assert.equal(first.stderr, "");
    assert.match(first.stdout, /code: Shop\.price\(:free\)\n/);

    const records = readRecords(first.debug_info), calls = readCalls(first.debug_info);
    const of = (kind: string) => records.filter(({ p }) => p === kind);
    const nameOf = (te: string) => of("test").find(({ id }) => id === te)?.name;
    assert.deepEqual(
      Object.fromEntries(of("end").map(({ te, outcome }) => [nameOf(te), outcome])),
      {
        "doctest Shop.price/1 (1) (ShopTest)": "failed",
        [DISCOUNTS]: "failed",
        [MEETS]: "passed",
        "test later (ShopTest)": "skipped",
        "test greets (OtherTest)": "failed",
        "test waits (BrokenTest)": "failed",
      },
    );
    const failure = (name: string) => of("fail").find(({ te }) => nameOf(te).includes(name));
    assert.match(failure("discounts").message, /left: 190\nright: 180/);
    assert.deepEqual(failure("discounts").stack, [["test/shop_test.exs", 14]]);
    assert.match(failure("doctest").message, /left: 3\nright: 4/);
    assert.match(failure("waits").message, /no database/);
    assert.equal(failure("greets").line, 39);

    const tagged = (word: string) =>
      calls.filter(({ name, a }) => name === "tag" && a === word).map(({ te }) => nameOf(te));
    assert.deepEqual(
      [":all", ":meets", ":greets"].map(tagged),
      [[undefined], [MEETS], ["test greets (OtherTest)"]],
    );
    assert.equal(new Set(tagged(":exit").filter(Boolean)).size, 3);
    assert.equal(calls.filter(({ name }) => name === "deep").length, 5);
    const price = calls.find(({ name, te }) => name === "price" && nameOf(te) === DISCOUNTS);
    assert.deepEqual([price.parent, price.cl, price.xl], ['test "discounts"', 14, 10]);
    const ran = of("ran").filter(({ te }) => te === price.te).flatMap(({ fns }) => fns);
    assert.deepEqual(ran.find(([f]) => f === price.f), [price.f, 1, [9, 10], [9], []]);
    assert.deepEqual(of("gap").map(({ fn }) => fn), ["Shop.log.debug callback"]);
    assert.ok(!calls.some(({ name }) => name === "rate"));

    const focus = join(dir, "focus");
    Deno.writeTextFileSync(focus, `${DISCOUNTS}\n`);
    const second = await run("OUROBOROS_FOCUS=focus OUROBOROS_FOCUS_ONLY=1 mix test");
    assert.doesNotMatch(second.stdout, /Compiling/);
    assert.match(second.stdout, /\b1 test, 1 failure/);

    const release = await run(
      "export MIX_ENV=test; mix release --quiet && " +
        `env -i PATH="$PATH" _build/test/rel/shop/bin/shop eval 'IO.puts(Shop.price(7))'`,
      { packages: ["tax"] },
    );
    assert.match(release.stdout, /^7$/m, release.stderr);
    const released = readCalls(release.debug_info).slice(-2);
    assert.deepEqual(released.map(({ name, parent }) => [name, parent]), [["price", ""], [
      "rate",
      "price",
    ]]);
    assert.equal(await succeed("find . -name '*ouroboros*' -o -name _build", dir), "");

    await refused(
      "trace_run",
      { dir, command: ["true"], watch: ["price:m + 1"] },
      /price\/1:m \+ 1.*undefined variable m/,
    );
  });
});

testWith(["mix"], "elixir: run moves a build from outside the project into its copy", async () => {
  const files = {
    "app/mix.exs": manifest("App", 'app: :app, build_path: "../_build"'),
    "app/lib/app.ex": "defmodule App do\n  def one, do: 1\nend\n",
  };
  await withFolder(files, async (folder) => {
    const command = ["mix", "run", "-e", "App.one()"], dir = join(folder, "app");
    const { debug_info, scratch } = await ok("trace_run", { dir, command }, UNCONFINED);
    assert.deepEqual(readCalls(debug_info).map(({ r }) => r), ["1"]);
    assert.match(await succeed("find . -name Elixir.App.beam", scratch), /_build/);
    assert.equal(await succeed("ls", folder), "app\n");
  });
});
