import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

/** An expression, and how its value shows. */
const SHOWN = [
  ['{nil, :ok, :"a b", Main, -1.5}'],
  ['[a: 1, "b c": [1 | 2]]'],
  ['%{1 => "é\\n\\"", :a => <<255, 0, 3::size(2)>>}'],
  ["Enum.to_list(1..11)", "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, …(len 11)]"],
  ['String.duplicate("😀", 300)', `"${"😀".repeat(188)}…(len 300)"`],
  ["Enum.reduce(1..100_000, [], fn _, inner -> [inner] end)", `${"[".repeat(199)}…`],
  ["{MapSet.new([1]), 1..9//2, ~r/a+/, &Enum.map/2}"],
  ["{self(), make_ref(), fn -> 1 end}", "{#PID<>, #Reference<>, #Function</0 in Main>}"],
  ["~D[2024-02-29]", "Date<2024-02-29>"],
  ["%{__struct__: Date, calendar: Calendar.ISO}", "%Date{calendar: Calendar.ISO}"],
  ["Bitwise.bsl(1, Enum.random([100_000]))", "#Integer<over 2000 digits>"],
  ['%Account{api_key: "hunter2"}', '%Account{api_key: <masked>, token: "kept"}'],
  ['%{"Client-Secret" => "hunter2"}', '%{"Client-Secret" => <masked>}'],
  ['[{"authorization", "hunter2"}, {1, 2}]', '[{"authorization", <masked>}, {1, 2}]'],
  ["%{__struct__: Decimal, sign: -1, coef: 125, exp: -1}", "Decimal<-125e-1>"],
  [
    '%Account{token: String.duplicate("x", 500)}',
    `%Account{api_key: <masked>, token: "${"x".repeat(152)}…(len 500)"}`,
  ],
  ['{:password, "hunter2"}', "{:password, <masked>}"],
].map(([expression, shown]) => [expression, shown ?? expression]);

const WIDE = Array.from({ length: 40 }, (_, at) => `p${at}`);

const PROGRAM = `
defmodule Account, do: defstruct([:api_key, token: "kept"])

defmodule Sulk do
  defexception []
  def message(_), do: "no " <> <<255>>
end

defmodule Main do
  def pass(value), do: value
  def pair({_user, password}, %{secret: secret}), do: password == secret
  def wide(${WIDE}), do: length([${WIDE}])
  def mismatch(value), do: {:ok, _} = value
  def sulk, do: raise(Sulk)
  def quiet(n), do: div(10, n)
  def admit(:guest, nil), do: :ok
  def admit(:admin, {password, _salt}), do: password
  def knock(role), do: [admit(role, {"hunter2", 1})]

  def main do
    ${SHOWN.map(([expression]) => `pass(${expression})`).join("\n    ")}
    pair({"ada", "hunter2"}, %{secret: "hunter2"})
    apply(Main, :wide, List.duplicate(String.duplicate("\\"😀", 200), 40))
    quiet(5)
    for {name, values} <- [mismatch: [[password: "hunter2"]], sulk: [], quiet: [0], knock: [:cat]] do
      try do
        apply(Main, name, values)
      rescue
        _ -> :ok
      end
    end
    IO.puts("done")
  end
end
`;

testWith(["elixirc"], "elixir: values, secrets, minimal and an unwritable trace", async () => {
  await withFolder({ "main.ex": PROGRAM }, async (folder) => {
    const path = join(folder, "main.ex"), run = "elixir -pa out -e 'Main.main()'";
    await ok("wrap_file", { path });
    await ok("wrap_functions", { path, functions: ["quiet"], minimal: true });
    await succeed("elixirc -o out main.ex", folder);
    const trace = join(folder, "größe.info");
    await succeed(run, folder, { OUROBOROS_DEBUG_INFO: trace, LC_ALL: "C" });

    const calls = readCalls(trace);
    const named = (name: string) => calls.filter((call) => call.name === name);
    assert.deepEqual(named("pass").map(({ a, r }) => [a, r]), SHOWN.map(([, as]) => [as, as]));
    assert.equal(named("pair")[0].a, "<masked>, %{secret: <masked>}");
    const [wide] = named("wide"), items = wide.a.split(", ");
    assert.match(wide.a, /^"\\"😀.*…$/u);
    assert.deepEqual([items.length, wide.al], [40, items.map((item: string) => [...item].length)]);
    assert.match(named("mismatch")[0].x, /^MatchError: .*\[password: <masked>\]$/);
    assert.match(named("knock")[0].x, /matching in Main.admit\/2, given :cat, <masked>$/);
    assert.doesNotMatch(Deno.readTextFileSync(trace), /hunter2/);
    assert.deepEqual([named("sulk")[0].x, named("message")], ["Sulk: no \uFFFD", []]);
    assert.deepEqual(named("quiet").map(({ a, r, x }) => [a, r, x]), [
      ["", "", undefined],
      ["", undefined, "ArithmeticError"],
    ]);

    await succeed("mkfifo pipe", folder);
    for (const unwritable of [join(folder, "missing/trace"), "/dev/full", "pipe"]) {
      assert.deepEqual(
        await shell(`timeout -s KILL 60 ${run}`, folder, { OUROBOROS_DEBUG_INFO: unwritable }),
        { code: 0, stdout: "done\n", stderr: "" },
      );
    }
  });
});
