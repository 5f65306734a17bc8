import calls from "../../../../runtimes/elixir/calls.ex" with { type: "text" };
import coverage from "../../../../runtimes/elixir/coverage.ex" with { type: "text" };
import entry from "../../../../runtimes/elixir/entry.ex" with { type: "text" };
import errors from "../../../../runtimes/elixir/errors.ex" with { type: "text" };
import failures from "../../../../runtimes/elixir/failures.ex" with { type: "text" };
import frame from "../../../../runtimes/elixir/frame.ex" with { type: "text" };
import inPlace from "../../../../runtimes/elixir/in_place.ex" with { type: "text" };
import lines from "../../../../runtimes/elixir/lines.ex" with { type: "text" };
import loader from "../../../../runtimes/elixir/loader.ex" with { type: "text" };
import platform from "../../../../runtimes/elixir/platform.ex" with { type: "text" };
import probes from "../../../../runtimes/elixir/probes.ex" with { type: "text" };
import rewrite from "../../../../runtimes/elixir/rewrite.ex" with { type: "text" };
import secrets from "../../../../runtimes/elixir/secrets.ex" with { type: "text" };
import sink from "../../../../runtimes/elixir/sink.ex" with { type: "text" };
import state from "../../../../runtimes/elixir/state.ex" with { type: "text" };
import tests from "../../../../runtimes/elixir/tests.ex" with { type: "text" };
import text from "../../../../runtimes/elixir/text.ex" with { type: "text" };
import values from "../../../../runtimes/elixir/values.ex" with { type: "text" };
import watches from "../../../../runtimes/elixir/watches.ex" with { type: "text" };
import { joinedHelper } from "../../../instrument/joined_helper.ts";
import { shortHash } from "../../../instrument/text.ts";
import { literal } from "./marks.ts";

/** Each part is a nested module, which sees the variables `options`, `shared` and `format`. */
function opening(module: string): string {
  return `# Ouroboros runtime helper. Wrapped code needs it; \`ouroboros unwrap\` removes it.
defmodule ${module} do
@moduledoc false

# Coverage leaves out modules that have no debug info. Dialyzer needs it, so only tests go without.
testing? = Process.whereis(Mix.State) != nil and Mix.env() == :test
options = if testing?, do: [autoload: true, debug_info: false], else: [autoload: true]
@compile options
`;
}

function joined(module: string, shared: string, parts: string[]): string {
  const modules = parts.flatMap((part) => /^defmodule (\w+)/.exec(part)?.[1] ?? []);
  return joinedHelper({
    head: `${opening(module)}
# Copies in several applications share one writer and one dictionary key, and so one call tree.
shared = :${shared}
alias __MODULE__.{${modules.join(", ")}}
format = %{}`,
    declare: (name, value) => `format = Map.put(format, :${name}, ${JSON.stringify(value)})`,
    parts,
    tail: "end",
  });
}

const CORE = [text, secrets, values, errors, platform, sink, frame, rewrite, calls];

/** The helper of code that is wrapped in place. */
export function inPlaceHelper(module: string): string {
  return joined(module, "ouroboros_runtime_2", [...CORE, inPlace, entry]);
}

/** What the helpers under `run` load. */
export const RUN_RUNTIME: string = joined(
  "OuroborosRun",
  "ouroboros_run",
  [...CORE, state, lines, coverage, tests, failures, probes, watches],
);

/** Where the runtime and the run's variables are, for the copy at `root`. */
export function supportFolderOf(root: string): string {
  return `${root}.ouroboros_elixir`;
}

/** The helper under `run`, for the copy at `root`. It changes with the runtime, so that Mix rebuilds. */
export function runHelper(module: string, root: string): string {
  return `${opening(module)}
# Runtime ${shortHash(RUN_RUNTIME, 8)}
@compile {:no_warn_undefined, [OuroborosRun.Calls, OuroborosRun.Hooks, OuroborosRun.Probes, OuroborosRun.Rewrite, OuroborosRun.Tests]}
alias OuroborosRun.{Calls, Hooks, Probes, Rewrite, Tests}
folder = ${literal(supportFolderOf(root))}
options = [{:no_warn_undefined, Rewrite} | options]

${loader}
${entry}end
`;
}
