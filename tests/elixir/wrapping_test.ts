import assert from "node:assert/strict";
import { join } from "node:path";
import { plainSource } from "../support/source.ts";
import { language } from "../../lib/languages/elixir/mod.ts";
import { applyEdits, planEdits } from "../../lib/instrument/plan.ts";
import { reverse } from "../../lib/instrument/reverse.ts";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

function source(text: string, label = "a.ex") {
  return plainSource(language, text, label);
}

async function wrap(text: string, label?: string) {
  const { functions, edits } = await planEdits(language, source(text, label));
  return { functions, text: applyEdits(text, edits, language.marks) };
}

Deno.test("elixir: clauses make one function, named with its module and arity", async () => {
  const { functions } = await wrap(`defmodule Shop.Cart do
  def total(cart, tax \\\\ 0)
  def total([], _), do: 0
  def total(%{} = items, rate), do: {items, rate}
  def total, do: 0
  defmodule Line do
    defp cost(%Shop.LineItem{}, _count, {1, 2}), do: 1
    defimpl String.Chars do
      def to_string(_), do: ""
    end
  end
  defmodule __MODULE__.Empty do
    def left <~> right when left > 0, do: right
  end
  alias Shop.{Pricing, Stock.Item}
  alias Pricing.Rule, as: Priced
  defimpl Priced, for: Item.Part do
    def price(item), do: item
  end
  defimpl Priced, for: Line do
    def price(line), do: line
  end
  @def 1
  defmacro no(x), do: x.def
  defmacro def(head, do: body), do: {head, body}
  defmacro defp(head, body) when is_list(body), do: {head, body}
end`);
  assert.deepEqual(functions.map(({ name, line, params }) => [name, line, params.join()]), [
    ["Shop.Cart.total/2", 2, "cart,tax"],
    ["Shop.Cart.total/0", 5, ""],
    ["Shop.Cart.Line.cost/3", 7, "line_item,count,arg3"],
    ["String.Chars.Shop.Cart.Line.to_string/1", 9, "arg1"],
    ["Shop.Cart.Empty.<~>/2", 13, "left,right"],
    ["Shop.Pricing.Rule.Shop.Stock.Item.Part.price/1", 18, "item"],
    ["Shop.Pricing.Rule.Shop.Cart.Line.price/1", 21, "line"],
  ]);
});

Deno.test("elixir: what cannot be wrapped is left alone, with its reason", async () => {
  const reasons = {
    "defmodule A do\n quote do\n defmodule B do\n def f, do: 1\n end\n end\nend": /`quote`/,
    "defmodule A do\n rules :x do\n def f, do: 1\n end\nend": /inside `rules`/,
    "defmodule A do\n def f(1), do: 1\n if true, do: def(f(2), do: 2)\nend": /expression/,
    "defmodule A do\n def f(1), do: 1\n Kernel.def f(2), do: 2\nend": /`Kernel.def`/,
    "defmodule A do\n Kernel.defp(f(2), do: 2)\nend": /`Kernel.def`/,
    "def f, do: 1": /not inside `defmodule`/,
    "defmodule A do\n import Kernel, only: [def: 2]\n def f, do: 1\nend": /hides/,
  };
  for (const [plain, reason] of Object.entries(reasons)) {
    const { functions, text } = await wrap(plain);
    assert.equal(functions.length, 1, plain);
    assert.match(functions[0].skip ?? "", reason);
    assert.equal(text, plain);
  }
});

Deno.test("elixir: unwrapping takes out marks and nothing like them", async () => {
  const plain = [
    "#!/usr/bin/env elixir",
    "# To trace this, use OuroborosRuntime, clause: 3",
    "defmodule A do",
    '  def größe(ä), do: {ä, "use OuroborosRuntime, clause: 1; "}',
    "  def größe(_), do: ~S(use OuroborosRuntime)",
    "end",
  ].join("\r\n");
  const { text } = await wrap(plain, 'odd "#{name}" \\ é.ex');
  assert.match(text, /^#![^\n]*\n#[^\n]*\nCode\.require_file/);
  assert.doesNotMatch(text, /#\{/);
  assert.equal((await reverse(language, source(text))).text, plain);
  await assert.rejects(
    reverse(language, source(text.replace("clause: 4;", "clause: 4, mine: 1;"))),
    /line 5: .*was edited/,
  );
});

testWith(["mix"], "elixir: a wrapped file survives mix format", async () => {
  const plain = `# A comment stays first.
defmodule Main do
  @doc "Adds."
  @spec add(number, number) :: number
  def add(a, b), do: a + b

  # Two clauses.
  def describe_with_a_long_name(0, first_long_parameter, second_long_parameter, third_one) do
    [first_long_parameter, second_long_parameter, third_one]
  end

  def describe_with_a_long_name(n, _, _, _), do: n
end
`;
  const manifest = "defmodule App.MixProject do\n  use Mix.Project\nend\n";
  await withFolder({ "bare.ex": plain, "app/mix.exs": manifest, "app/lib/a.ex": plain }, async (
    path,
  ) => {
    await ok("wrap_file", { path });
    await succeed("mix format bare.ex app/lib/a.ex", path);
    assert.match(Deno.readTextFileSync(join(path, "bare.ex")), /^ {2}def add/m);
    await ok("unwrap", { path });
    for (const name of ["bare.ex", "app/lib/a.ex"]) {
      assert.equal(Deno.readTextFileSync(join(path, name)), plain);
    }
  });
});
