import { basename, dirname, join, relative, sep } from "node:path";
import runtime from "../../../runtimes/elixir/ouroboros_runtime.ex" with { type: "text" };
import type { Helper, Source } from "../../instrument/language.ts";

const MODULE = "OuroborosRuntime";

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

function read(path: string): string | undefined {
  try {
    return Deno.readTextFileSync(path);
  } catch {
    return undefined;
  }
}

function nearestProject(path: string, root?: string): [folder: string, manifest: string] | [] {
  for (let folder = dirname(path);; folder = dirname(folder)) {
    const manifest = read(join(folder, "mix.exs"));
    if (manifest !== undefined) return [folder, manifest];
    if (folder === root || folder === dirname(folder)) return [];
  }
}

function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    return false;
  }
}

/** Why no function of this file can be wrapped, going by its place in a project. */
export function whyOutOfReach({ path, extension }: Source): string | undefined {
  if (!path || extension !== ".exs") return undefined;
  const loadedEarly = basename(path) === "mix.exs" || basename(dirname(path)) === "config";
  return loadedEarly ? "Mix and releases load this file without the project's code" : undefined;
}

/** Applications that are loaded together cannot share a module, so each names its own helper. */
export function placementOf({ path, root }: Source): Placement {
  if (!path) return BESIDE;
  const [project, manifest] = nearestProject(path, root);
  if (!project || !manifest) return BESIDE;
  const loadedByManifest = manifest.split("\n").some((line) =>
    /Code\.(require|eval|compile)_file/.test(line) && line.includes(basename(path))
  );
  const inLib = path.startsWith(join(project, "lib") + sep);
  const folder = inLib || isFolder(join(project, "lib")) ? join(project, "lib") : project;
  if (loadedByManifest) return BESIDE;
  const helper = join(folder, "ouroboros_runtime.ex");
  // Files that are already wrapped keep working when the project is renamed.
  const existing = /^defmodule (OuroborosRuntime\.\w+) do/m.exec(read(helper) ?? "")?.[1];
  const name = /defmodule[\s(]+([A-Z][\w.]*)(?=(?:(?!defmodule)[^])*use[\s(]+Mix\.Project)/
    .exec(manifest)?.[1].replace(/\.Mix(Project|[fF]ile)$/, "").replaceAll(".", "");
  return {
    module: existing ?? `${MODULE}.${name ?? "Project"}`,
    relativePath: relative(dirname(path), helper).replaceAll(sep, "/"),
    project,
  };
}

// Outside Mix, each folder has a copy and all have one name, so the first to be loaded serves all.
function loadedOnce(text: string): string {
  const header = text.slice(0, text.indexOf("defmodule"));
  return `${header}:global.trans({${MODULE}, self()}, fn -> unless Code.ensure_loaded?(${MODULE}) do
${text.slice(header.length)}end end, [node()])
`;
}

/** The helper of a source that has a path. */
export function helperOf(source: Source): Helper {
  const { module, relativePath, project } = placementOf(source);
  const folder = dirname(source.path!);
  const text = project
    ? runtime.replace(`defmodule ${MODULE} do`, `defmodule ${module} do`)
    : loadedOnce(runtime);
  return { path: join(folder, relativePath), text, serves: project ?? folder };
}
