// A project may compile files from outside its folder: <Compile Include="..\Shared\Guard.cs" />.

import { dirname, resolve, sep } from "node:path";
import type { Searches } from "../../../system/searches.ts";
import { textsBelow } from "./search.ts";

/** A project's claim on files that may lie elsewhere. */
interface Link {
  project: string;
  files: RegExp;
}

const ITEM = /<(?:Compile\s[^>]*?Include|Import\s[^>]*?Project)="([^"]+)"/g;
const OWN_FOLDER = /\$\((MSBuildThisFileDirectory|MSBuildProjectDirectory|ProjectDir)\)/;

function globPattern(glob: string): string {
  return glob.replaceAll(sep, "/")
    .replace(/[.+?^${}()|[\]]/g, "\\$&")
    .replace(/\*\*\/?|\*/g, (stars) => stars === "*" ? "[^/]*" : ".*");
}

/** The path that a build file means by an item. */
export function pathOfItem(item: string, file: string): string {
  return resolve(dirname(file), item.trim().replace(OWN_FOLDER, "./").replaceAll("\\", "/"));
}

function linksOf([project, xml]: [string, string]): Link[] {
  const text = xml.replace(/<!--[^]*?-->/g, "");
  return [...text.matchAll(ITEM)].flatMap(([, items]) => items.split(";")).map((item) => {
    const path = pathOfItem(item, project);
    // A shared project names each of its files, so never the helper.
    const pattern = path.endsWith(".projitems")
      ? `${globPattern(dirname(path))}/(?!.*OuroborosRuntime).*`
      : globPattern(path);
    return { project, files: new RegExp(`^${pattern}$`) };
  });
}

function linksBelow(top: string, levels: number): Link[] {
  return textsBelow(top, ".csproj", levels).flatMap(linksOf);
}

/** The folders of the projects that link `source` but not its `helper`, down to `levels` below `top`. */
export function foldersLinking(
  source: string,
  helper: string,
  top: string,
  levels: number,
  searches: Searches,
): string[] {
  const links = searches.once(linksBelow, top, levels);
  const linking = (path: string): string[] =>
    links.filter(({ files }) => files.test(path.replaceAll(sep, "/"))).map(({ project }) =>
      project
    );
  const served = linking(helper);
  return [...new Set(linking(source).filter((project) => !served.includes(project)).map(dirname))];
}
