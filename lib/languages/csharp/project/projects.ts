// Each project compiles its own copy of the helper, which lies beside its .csproj. Two assemblies
// can see each other's internals, and one project's folder can hold another's, so a copy's namespace
// and file name carry a suffix unless its project stands alone.

import { basename, dirname, join } from "node:path";
import type { Helper, Source } from "../../../instrument/language.ts";
import { shortHash } from "../../../instrument/text.ts";
import {
  ancestry,
  entryAt,
  foldersAbove,
  isWithin,
  slashedRelative,
} from "../../../system/files.ts";
import { entriesOf } from "../../../system/surroundings.ts";
import { helperText, RUNTIME, runtimeNamespace } from "../emit/runtime.ts";
import type { CSharpFacts } from "./facts.ts";
import { foldersLinking, pathOfItem } from "./links.ts";
import { SEARCH_LEVELS } from "./search.ts";

const PROJECT = /\.csproj$/i;

/** The folder whose build compiles a source. */
export interface Home {
  folder: string;
  /** The names of its project files; none in a bare folder. */
  projects: string[];
}

function filesIn(folder: string, pattern: RegExp): string[] {
  return entriesOf(folder)
    .filter(({ name, isDirectory }) => !isDirectory && pattern.test(name))
    .map(({ name }) => name)
    .sort();
}

/** The nearest folder with a project file, or else the source's own. */
export function homeOf(path: string, root?: string): Home {
  for (const folder of foldersAbove(path, root)) {
    const projects = filesIn(folder, PROJECT);
    if (projects.length) return { folder, projects };
  }
  return { folder: dirname(path), projects: [] };
}

/** Adds a build file to `read`, without comments, and those that it imports. */
function readSettings(path: string, read: Map<string, string>, root?: string): void {
  if (read.has(path) || (root && !isWithin(path, root)) || !entryAt(path)?.isFile) return;
  const text = Deno.readTextFileSync(path).replace(/<!--[^]*?-->/g, "");
  read.set(path, text);
  for (const [, item] of text.matchAll(/<Import\s[^>]*?Project="([^"]+\.props)"/g)) {
    readSettings(pathOfItem(item, path), read, root);
  }
}

/** The project files and the properties that they inherit. */
export function settingsOf({ folder, projects }: Home, root?: string): string {
  const own = projects.map((name) => join(folder, name));
  const inherited = own.slice(0, 1)
    .flatMap((path) => foldersAbove(path, root))
    .map((above) => join(above, "Directory.Build.props"));
  const read = new Map<string, string>();
  for (const path of [...own, ...inherited]) readSettings(path, read, root);
  return [...read.values()].join("\n");
}

/** The namespace of the helper that lies in a project's folder. */
export function namespaceAt({ folder, projects }: Home, settings: string, root?: string): string {
  const onTop = root ? folder === root : !filesIn(dirname(folder), /\.(cs|csproj|slnx?)$/i).length;
  if (onTop && !/<(Project)?Reference\b/.test(settings)) return RUNTIME;
  const place = root ? slashedRelative(root, folder) : [basename(folder), ...projects].join("/");
  return `${RUNTIME}_${shortHash(place, 4)}`;
}

function helperAt(folder: string, namespace: string, { path, root, plan }: Source): Helper {
  const settings = settingsOf({ folder, projects: filesIn(folder, PROJECT) }, root);
  return {
    path: join(folder, `${namespace}.cs`),
    text: helperText(namespace, settings, plan.disposable ? root : undefined),
    serves: ancestry(folder).find((above) => isWithin(path!, above)) ?? folder,
  };
}

/**
 * The helper of a source's project, and a copy for each project that links the source. A wrapped
 * source may name one from before its project had a project file, which is still in use.
 */
export function helpers(source: Source<CSharpFacts>): Helper[] {
  const { root, plan, facts } = source, path = source.path!;
  const home = homeOf(path, root), namespace = runtimeNamespace(source);
  // Beside a shared source, a project's wildcard would compile the helper a second time.
  const isShared = !home.projects.length && plan.disposable && facts.hasProjects();
  const own = helperAt(isShared ? root! : home.folder, namespace, source);
  // With no root to search, only the projects beside this one.
  const [top, levels] = root ? [root, SEARCH_LEVELS] : [dirname(home.folder), 1];
  const linked =
    (plan.disposable ? [] : foldersLinking(path, own.path, top, levels, facts.searches))
      .map((folder) => helperAt(folder, namespace, source));
  const named = /\b(OuroborosRuntime\w*)\s*\.Call\s*\.To\(/.exec(source.text)?.[1];
  const older = (named ? foldersAbove(path, root) : [])
    .filter((folder) => entryAt(join(folder, `${named}.cs`)))
    .slice(0, 1)
    .map((folder) => helperAt(folder, named!, source));
  return [own, ...[...linked, ...older].filter((helper) => helper.path !== own.path)];
}
