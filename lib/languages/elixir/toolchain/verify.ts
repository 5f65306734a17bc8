import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { readTree } from "../../../../grammars/load.ts";
import type { Fault, Source } from "../../../instrument/language.ts";
import { callProgram, findProgram } from "../../../system/programs.ts";
import { locate } from "../syntax/locate.ts";
import { builtRuntime } from "./built_runtime.ts";

const CHECK_EACH = `
{_version, modules} = :erlang.binary_to_term(File.read!(hd(System.argv())))
:code.atomic_load(for {module, bytes} <- modules, do: {module, ~c"", bytes})
for line <- IO.stream(:stdio, :line) do
  [at | encoded] = String.split(String.trim_trailing(line, "\\n"), " ")
  [text, variables, words] = Enum.map(encoded, &Base.decode64!/1)
  fault = OuroborosRun.Watches.fault(text, String.split(variables), String.split(words))
  if fault, do: IO.puts("fault #{at} #{fault}")
end`;

function wordsOf(text: string): string {
  return [...new Set(text.match(/[\p{L}\d_]+[?!]?/gu))].join(" ");
}

/** Checks watched expressions. Nothing else that we add can stop a source from building. */
export async function verify(plain: Source, wrapped: string): Promise<Fault[]> {
  const elixir = wrapped.includes('watch: ["') && findProgram(["elixir"]);
  const built = elixir && await builtRuntime(elixir);
  if (!built) return [];
  const sites = await readTree("elixir", plain.text, (tree) => locate({ ...plain, tree }));
  const lines = plain.text.split("\n");
  const questions = sites.flatMap((site) =>
    (!site.skip && plain.plan.captureOf(site, plain.label)?.watch || []).map((watch) => {
      const { line, lastLine } = site.outer ?? site;
      const variables = wordsOf(
        [...site.params, ...site.heads ?? lines.slice(line - 1, lastLine)].join(" "),
      );
      const parts = [watch, variables, wordsOf(plain.text)];
      return `${site.line} ${
        parts.map((part) => Buffer.from(part).toString("base64")).join(" ")
      }\n`;
    })
  );
  const { stdout } = await callProgram(elixir, ["-e", CHECK_EACH, "--", built], {
    input: questions.join(""),
    cwd: dirname(elixir),
  });
  return [...stdout.matchAll(/^fault (\d+) (.*)/gm)]
    .map(([, line, cause]) => ({ line: Number(line), cause }));
}
