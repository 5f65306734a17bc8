// Each project compiles its own copy of the helper, which lies beside its .csproj. Two assemblies
// can see each other's internals, and one project's folder can hold another's, so a copy's namespace
// and file name carry a suffix unless its project stands alone.

import { basename, dirname, join } from "node:path";
import runtime from "../../../runtimes/csharp/OuroborosRuntime.cs" with { type: "text" };
import { ancestry, entryAt, foldersAbove, isWithin, slashedRelative } from "../../system/files.ts";
import { brieflyKept, entriesOf } from "../../system/surroundings.ts";
import type { Fault, Helper, Source } from "../../instrument/language.ts";
import { shortHash } from "../../instrument/text.ts";
import { SUPPRESSIONS } from "./analyzers.ts";
import { foldersLinking, pathOfItem } from "./links.ts";
import { textsBelow } from "./search.ts";

/** The helper's namespace, and its file's name, where nothing can clash with them. */
export const RUNTIME = "OuroborosRuntime";

const SEARCH_LEVELS = 4;
const PROJECT = /\.csproj$/i;

/** The folder whose build compiles a source. */
interface Home {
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

function homeOf(path: string, root?: string): Home {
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
function settingsOf({ folder, projects }: Home, root?: string): string {
  const own = projects.map((name) => join(folder, name));
  const inherited = own.slice(0, 1)
    .flatMap((path) => foldersAbove(path, root))
    .map((above) => join(above, "Directory.Build.props"));
  const read = new Map<string, string>();
  for (const path of [...own, ...inherited]) readSettings(path, read, root);
  return [...read.values()].join("\n");
}

const hasProjects = brieflyKept((folder: string, levels: number) =>
  textsBelow(folder, ".csproj", levels).length > 0
);

/** Under `run`, MSBuild is told to give every project one helper, in place of any other. */
function getsHelperFromBuild(home: Home, { root, plan }: Source): boolean {
  return plan.disposable &&
    (home.projects.length > 0 || (!!root && hasProjects(root, SEARCH_LEVELS)));
}

function namespaceAt(home: Home, source: Source): string {
  const { folder, projects } = home, { root } = source;
  if (getsHelperFromBuild(home, source)) return RUNTIME;
  const onTop = root ? folder === root : !filesIn(dirname(folder), /\.(cs|csproj|slnx?)$/i).length;
  if (onTop && !/<(Project)?Reference\b/.test(settingsOf(home, root))) return RUNTIME;
  const place = root ? slashedRelative(root, folder) : [basename(folder), ...projects].join("/");
  return `${RUNTIME}_${shortHash(place, 4)}`;
}

/** The namespace of the helper that a source will be compiled with. */
export function runtimeNamespace(source: Source): string {
  return source.path ? namespaceAt(homeOf(source.path, source.root), source) : RUNTIME;
}

/** The folder whose build compiles a source, and the text of its project's settings. */
export function projectOf(path: string, root?: string): { folder: string; settings: string } {
  const home = homeOf(path, root);
  return { folder: home.folder, settings: settingsOf(home, root) };
}

/** The helper for a namespace. `settings` may hold the project to a C# without module initializers. */
export function helperText(namespace: string, settings: string): string {
  const excuses = settings.includes("<Project") ? `${SUPPRESSIONS}\n` : "";
  const text = runtime.replace(`namespace ${RUNTIME}`, `${excuses}namespace ${namespace}`);
  return /<LangVersion[^>]*>\s*[78]\b/i.test(settings)
    ? text.replace("[ModuleInitializer]", "")
    : text;
}

function helperAt(folder: string, namespace: string, { path, root }: Source): Helper {
  const settings = settingsOf({ folder, projects: filesIn(folder, PROJECT) }, root);
  return {
    path: join(folder, `${namespace}.cs`),
    text: helperText(namespace, settings),
    serves: ancestry(folder).find((above) => isWithin(path!, above)) ?? folder,
  };
}

/**
 * The helper of a source's project, and a copy for each project that links the source. A wrapped
 * source may name one from before its project had a project file, which is still in use.
 */
export function helpers(source: Source): Helper[] {
  const { root, plan } = source, path = source.path!;
  const home = homeOf(path, root), namespace = namespaceAt(home, source);
  // Beside a shared source, a project's wildcard would compile the helper a second time.
  const isShared = !home.projects.length && getsHelperFromBuild(home, source);
  const own = helperAt(isShared ? root! : home.folder, namespace, source);
  // With no root to search, only the projects beside this one.
  const [top, levels] = root ? [root, SEARCH_LEVELS] : [dirname(home.folder), 1];
  const linked = (plan.disposable ? [] : foldersLinking(path, own.path, top, levels))
    .map((folder) => helperAt(folder, namespace, source));
  const named = /\b(OuroborosRuntime\w*)\s*\.Call\s*\.To\(/.exec(source.text)?.[1];
  const older = (named ? foldersAbove(path, root) : [])
    .filter((folder) => entryAt(join(folder, `${named}.cs`)))
    .slice(0, 1)
    .map((folder) => helperAt(folder, named!, source));
  return [own, ...[...linked, ...older].filter((helper) => helper.path !== own.path)];
}

/** Faults a source whose project would not compile the helper. */
export function verify({ path, root, plan }: Source): Promise<Fault[]> {
  const home = path && !plan.disposable ? homeOf(path, root) : undefined;
  const settings = home ? settingsOf(home, root) : "";
  const listsFiles = /<EnableDefault(Compile)?Items>\s*false/i.test(settings) ||
    (/<Project\s+ToolsVersion/i.test(settings) && !/\sSdk\s*=|<Sdk\s/.test(settings));
  if (
    !listsFiles || /<Compile\s+Include="([^"]*;)?(\*\*[\\/])?(\*|OuroborosRuntime)/.test(settings)
  ) {
    return Promise.resolve([]);
  }
  const cause = `${home!.projects[0]} lists its sources one by one. ` +
    `Add <Compile Include="${RUNTIME}*.cs" /> to it, or use \`run\``;
  return Promise.resolve([{ line: 0, cause }]);
}
