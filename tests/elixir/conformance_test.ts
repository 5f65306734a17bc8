import { inPlaceHelper } from "../../lib/languages/elixir/emit/runtime.ts";
import { conformance } from "../support/conformance.ts";
import { RECIPES } from "../support/recipes.ts";

// Compiling the helper takes longer than most cases do, and one that is loaded is not compiled
// again. The scripts and the other tests of this folder start without it, and `run` has its own.
const built = Deno.makeTempDirSync({ prefix: "ouroboros-test-" });
Deno.writeTextFileSync(`${built}/helper.ex`, inPlaceHelper("OuroborosRuntime"));
addEventListener("unload", () => Deno.removeSync(built, { recursive: true }));
const PATH = `$(grep -qs 'defmodule Sink' ouroboros_runtime.exs && echo -pa ${built})`;

conformance(import.meta.dirname + "/cases", {
  ...RECIPES,
  ".ex": {
    ...RECIPES[".ex"],
    build: (flags) =>
      `{ test -f ${built}/Elixir.OuroborosRuntime.beam || elixirc -o ${built} ${built}/helper.ex; }` +
      ` && elixirc ${PATH} ${flags} -o out main.ex`,
    run: () => `elixir ${PATH} -pa out -e 'Main.main()'`,
  },
});
