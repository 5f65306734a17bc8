import { conformance } from "../support/conformance.ts";
import { RECIPES } from "../support/recipes.ts";

const RUNTIME = `${import.meta.dirname}/../../runtimes/elixir/ouroboros_runtime.ex`;

// Compiling the helper takes longer than most cases do, and one that is loaded is not compiled
// again. The scripts and the other tests of this folder start without it.
const built = Deno.makeTempDirSync({ prefix: "ouroboros-test-" });
addEventListener("unload", () => Deno.removeSync(built, { recursive: true }));

conformance(import.meta.dirname + "/cases", {
  ...RECIPES,
  ".ex": {
    ...RECIPES[".ex"],
    build: (flags) =>
      `{ test -f "${built}/Elixir.OuroborosRuntime.beam" || elixirc -o "${built}" "${RUNTIME}"; }` +
      ` && elixirc -pa "${built}" ${flags} -o out main.ex`,
    run: () => `elixir -pa "${built}" -pa out -e 'Main.main()'`,
  },
});
