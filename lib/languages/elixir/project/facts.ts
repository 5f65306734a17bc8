import { basename, dirname, join, sep } from "node:path";
import type { SourceText } from "../../../instrument/language.ts";
import { entryAt, foldersAbove, slashedRelative } from "../../../system/files.ts";
import type { Searches } from "../../../system/searches.ts";
import { textOf } from "../../../system/surroundings.ts";

/** The helper's module, outside Mix. */
export const MODULE = "OuroborosRuntime";

/** Where a source finds its helper. */
export interface Placement {
  /** The helper's module. */
  module: string;
  /** The helper, from the source's folder, with forward slashes. */
  relativePath: string;
  /** The Mix project that builds the helper along with its own code. */
  project?: string;
}

const BESIDE: Placement = { module: MODULE, relativePath: "ouroboros_runtime.exs" };

/** Files that are already wrapped keep working when the project is renamed. */
function moduleAt(helper: string, manifest: string): string {
  const existing = /^defmodule (OuroborosRuntime\.\w+) do/m.exec(textOf(helper))?.[1];
  const name = /defmodule[\s(]+([A-Z][\w.]*)(?=(?:(?!defmodule)[^])*use[\s(]+Mix\.Project)/
    .exec(manifest)?.[1].replace(/\.Mix(Project|[fF]ile)$/, "").replaceAll(".", "");
  return existing ?? `${MODULE}.${name ?? "Project"}`;
}

/** Applications that are loaded together cannot share a module, so each names its own helper. */
export function gatherFacts({ path, root }: SourceText, searches: Searches): Placement {
  if (!path) return BESIDE;
  const manifestIn = (folder: string): string => searches.once(textOf, join(folder, "mix.exs"));
  const project = foldersAbove(path, root).find(manifestIn);
  if (!project) return BESIDE;
  const manifest = manifestIn(project), lib = join(project, "lib");
  const isLoadedByManifest = manifest.split("\n").some((line) =>
    /Code\.(require|eval|compile)_file/.test(line) && line.includes(basename(path))
  );
  if (isLoadedByManifest) return BESIDE;
  const hasLib = path.startsWith(lib + sep) || entryAt(lib)?.isDirectory;
  const helper = join(hasLib ? lib : project, "ouroboros_runtime.ex");
  return {
    module: searches.once(moduleAt, helper, manifest),
    relativePath: slashedRelative(dirname(path), helper),
    project,
  };
}
