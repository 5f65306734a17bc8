import { dirname, join, resolve } from "node:path";
import { VARIABLES } from "../../../format/limits.ts";
import type { Package, PlannedRun } from "../../../instrument/language.ts";
import {
  entryAt,
  ifPresent,
  isWithin,
  removeTree,
  slashedRelative,
  writeAtomically,
  writeChanged,
} from "../../../system/files.ts";
import { findProgram } from "../../../system/programs.ts";
import { entriesOf, textOf } from "../../../system/surroundings.ts";
import { RUN_RUNTIME, supportFolderOf } from "../emit/runtime.ts";
import { builtRuntime } from "./built_runtime.ts";

const OWN_BUILD = "_build/ouroboros";

function manifestSetting(project: string, key: string): string | undefined {
  return new RegExp(`\\b${key}:\\s*"([^"#]+)"`).exec(textOf(join(project, "mix.exs")))?.[1];
}

/** A build outside the copy would leave wrapped code among the user's own, so it moves inside. */
function buildVariables({ project, visibleAt, environment }: PlannedRun): Record<string, string> {
  const name = environment.MIX_BUILD_PATH ? "MIX_BUILD_PATH" : "MIX_BUILD_ROOT";
  const folder = environment[name] || manifestSetting(project, "build_path");
  const staysInside = !folder || isWithin(resolve(visibleAt, folder), visibleAt);
  return staysInside ? {} : { [name]: join(visibleAt, OWN_BUILD) };
}

/** Mix rebuilds a fetched dependency only if its build is missing, whatever its sources say. */
function forgetPackageBuilds(run: PlannedRun, built: string[]): void {
  const { copy, packages, files, supportFolder } = run, noted = join(supportFolder, "packages");
  const now = Object.fromEntries(packages.map(({ name, label }) => [
    name,
    JSON.stringify([built, files.filter((file) => file.label.startsWith(`${label}/`))]),
  ]));
  const before = JSON.parse(textOf(noted) || "{}");
  const roots = ["_build", OWN_BUILD, ...built].map((folder) => resolve(copy, folder));
  const builds = roots.flatMap((
    root,
  ) => [root, ...entriesOf(root).map(({ name }) => join(root, name))]);
  for (const name of Object.keys({ ...before, ...now })) {
    for (const build of before[name] === now[name] ? [] : builds) {
      const real = ifPresent(() => Deno.realPathSync(join(build, "lib")));
      if (real && isWithin(real, Deno.realPathSync(copy))) removeTree(join(real, name));
    }
  }
  writeChanged(supportFolder, { packages: JSON.stringify(now) });
}

/** Puts the runtime and the run's variables where the helper finds them, even with no environment. */
export async function prepareRun(run: PlannedRun): Promise<Record<string, string>> {
  const { environment, visibleAt } = run, folder = supportFolderOf(run.copy);
  const variables = Object.values(VARIABLES).filter((name) => environment[name])
    .map((name) => `${name}=${environment[name]}`);
  writeChanged(folder, {
    "runtime.ex": RUN_RUNTIME,
    variables: [`ROOT=${visibleAt}`, ...variables].join("\0"),
  });
  const elixir = findProgram(["elixir"]);
  const built = elixir && await builtRuntime(elixir);
  if (built) writeAtomically(join(folder, "built"), Deno.readFileSync(built));
  else removeTree(join(folder, "built"));
  const chosen = [environment.MIX_BUILD_PATH, environment.MIX_BUILD_ROOT].filter(Boolean);
  forgetPackageBuilds(
    run,
    chosen.map((path) => slashedRelative(visibleAt, resolve(visibleAt, path))),
  );
  return buildVariables(run);
}

/** A dependency that Mix has fetched into the project. */
export function findPackage(
  name: string,
  { project, environment }: Pick<PlannedRun, "project" | "environment">,
): Promise<Package | undefined> {
  const deps = environment.MIX_DEPS_PATH || manifestSetting(project, "deps_path") || "deps";
  const installedAt = resolve(project, deps, name);
  const isFound = dirname(installedAt) === resolve(project, deps) &&
    isWithin(installedAt, project) && entryAt(join(installedAt, "mix.exs"));
  const label = slashedRelative(project, installedAt);
  return Promise.resolve(isFound ? { name, installedAt, label } : undefined);
}
