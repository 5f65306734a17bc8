import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { callProgram, findProgram } from "../../../system/programs.ts";
import type { Source, Verdict } from "../../../instrument/language.ts";

// One source a line in, one verdict a line out, in base 64, which no locale can spoil.
const PARSE_EACH = `
for line <- IO.stream(:stdio, :line) do
  source = Base.decode64!(String.trim(line))
  result =
    if String.valid?(source) do
      Code.string_to_quoted(source)
    else
      {_, good, _} = :unicode.characters_to_binary(source)
      {:error, {[line: length(String.split(good, "\\n"))], "Elixir source must be UTF-8", ""}}
    end
  case result do
    {:ok, _} -> IO.puts("verdict valid")
    {:error, {place, cause, token}} ->
      cause = with {before, rest} <- cause, do: before <> token <> rest, else: (_ -> cause <> token)
      IO.puts("verdict #{place[:line]} #{Base.encode64(cause)}")
  end
end`;

/** Has Elixir's own parser read the sources, in one process. Nothing is expanded or run. */
export async function judge(sources: Source[]): Promise<Verdict[]> {
  const elixir = findProgram(["elixir"]);
  if (!elixir) return sources.map(() => ({ kind: "unjudged", why: "elixir is not installed" }));
  const input = sources
    .map(({ text, encoding }) => `${Buffer.from(text, encoding).toString("base64")}\n`)
    .join("");
  // The working folder is on Erlang's code path, so it must not be the project's.
  const { stdout, stderr } = await callProgram(elixir, ["-e", PARSE_EACH], {
    input,
    cwd: dirname(elixir),
  });
  const verdicts = [...stdout.matchAll(/^verdict (\w+) ?(\S*)/gm)];
  return sources.map((_, index): Verdict => {
    if (!verdicts[index]) {
      return { kind: "unjudged", why: `elixir gave no verdict: ${stderr.trim().slice(-200)}` };
    }
    const [, line, cause] = verdicts[index];
    if (line === "valid") return { kind: "valid" };
    const text = Buffer.from(cause, "base64").toString().replace(/\s+/g, " ").trim();
    return { kind: "broken", line: Number(line) || 1, cause: text };
  });
}
