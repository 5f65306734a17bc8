// A project may compile files from outside its folder: <Compile Include="..\Shared\Guard.cs" />.

import { dirname, join, resolve, sep } from "node:path";
import { ifPresent } from "../../../system/files.ts";

/** A project's claim on files that may lie elsewhere. */
interface Link {
  project: string;
  files: RegExp;
}

const ITEM = /<(?:Compile\s[^>]*?Include|Import\s[^>]*?Project)="([^"]+)"/g;
const OWN_FOLDER = /\$\((MSBuildThisFileDirectory|MSBuildProjectDirectory|ProjectDir)\)/;
const NO_PROJECTS = /^(\..*|bin|obj|node_modules)$/;
/** One search serves the files of one wrap, and a server still sees new projects. */
const FRESH_FOR_MS = 2000;

let last: { top: string; links: Link[]; foundAt: number } | undefined;

/** The entries of a folder; none if it does not exist yet or is closed to us. */
export function entriesOf(folder: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)];
  } catch {
    return [];
  }
}

function projectsBelow(folder: string, levels: number): string[] {
  return entriesOf(folder).flatMap(({ name, isDirectory, isFile }) => {
    if (isFile) return name.endsWith(".csproj") ? [join(folder, name)] : [];
    const enter = isDirectory && levels > 0 && !NO_PROJECTS.test(name);
    return enter ? projectsBelow(join(folder, name), levels - 1) : [];
  });
}

function globPattern(glob: string): string {
  return glob.replaceAll(sep, "/")
    .replace(/[.+?^${}()|[\]]/g, "\\$&")
    .replace(/\*\*\/?|\*/g, (stars) => stars === "*" ? "[^/]*" : ".*");
}

function linksOf(project: string): Link[] {
  const text = (ifPresent(() => Deno.readTextFileSync(project)) ?? "").replace(/<!--[^]*?-->/g, "");
  return [...text.matchAll(ITEM)].flatMap(([, items]) => items.split(";")).map((item) => {
    const path = resolve(
      dirname(project),
      item.trim().replace(OWN_FOLDER, "./").replaceAll("\\", "/"),
    );
    // A shared project names each of its files, so never the helper.
    const pattern = path.endsWith(".projitems")
      ? `${globPattern(dirname(path))}/(?!.*OuroborosRuntime).*`
      : globPattern(path);
    return { project, files: new RegExp(`^${pattern}$`) };
  });
}

/** The folders of the projects that link `source` but not its `helper`, down to `levels` below `top`. */
export function foldersLinking(
  source: string,
  helper: string,
  top: string,
  levels: number,
): string[] {
  const fresh = last?.top === top && performance.now() - last.foundAt < FRESH_FOR_MS;
  const links = fresh ? last!.links : projectsBelow(top, levels).flatMap(linksOf);
  if (!fresh) last = { top, links, foundAt: performance.now() };
  const linking = (path: string): string[] =>
    links.filter(({ files }) => files.test(path.replaceAll(sep, "/"))).map(({ project }) =>
      project
    );
  const served = linking(helper);
  return [...new Set(linking(source).filter((project) => !served.includes(project)).map(dirname))];
}
