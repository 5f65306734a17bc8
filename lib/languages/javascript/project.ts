import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entriesOf, textOf } from "../../system/surroundings.ts";
import type { Source } from "../../instrument/language.ts";

// What the files round a source say about how it will be built.

export const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];

/** The folders from a source's own up to its package's; only the first if it is in no package. */
export function foldersUp(source: Source, manifests: string[]): string[] {
  if (!source.path) return [];
  const folders: string[] = [];
  for (let folder = dirname(source.path);; folder = dirname(folder)) {
    folders.push(folder);
    if (folder === source.root || manifests.some((name) => existsSync(join(folder, name)))) {
      return folders;
    }
    if (folder === dirname(folder)) return folders.slice(0, 1);
  }
}

/**
 * The folders from a source's own up to its TypeScript project's. A `tsconfig.json` among tests
 * makes no project of them, unless it lays out output of its own and Jest does not scan the place.
 */
export function foldersOfProject(source: Source): string[] {
  const own = foldersUp(source, [...MANIFESTS, "tsconfig.json"]),
    all = foldersUp(source, MANIFESTS);
  const outermost = (name: RegExp): number =>
    all.slice(0, -1).findLastIndex((folder) => name.test(basename(folder)));
  const jest = outermost(/^__\w+__$/), tests = outermost(/^(tests?|specs?)$/);
  if (own.length - 1 > Math.max(jest, tests)) return own;
  const top = all.findIndex((folder, index) => {
    const settings = index > jest ? textOf(join(folder, "tsconfig.json")) : "";
    return index > tests ? settings !== "" : /"(rootDir|outDir|composite)"/.test(settings);
  });
  return top < 0 ? all : all.slice(0, top + 1);
}

/** The folder that holds a project's TypeScript. A `lib` may be the compiler's output instead. */
export function sourceFolder(project: string): string | undefined {
  const isSource = (name: string): boolean => /^(?!ouroboros_).*(?<!\.d)\.[cm]?tsx?$/.test(name);
  return ["src", "source", "lib"].map((name) => join(project, name))
    .find((folder) => entriesOf(folder).some(({ name }) => isSource(name)));
}

/** Whether the source's package lets a bundler drop an import whose names nothing uses. */
export function dropsBareImports(source: Source): boolean {
  const folder = foldersUp(source, ["package.json"]).at(-1);
  return !!folder && /"sideEffects"\s*:\s*(false|\[)/.test(textOf(join(folder, "package.json")));
}

/** The text of each `tsconfig*.json` above a source; any of them may be the one that compiles it. */
function compilerSettings(source: Source): string[] {
  return foldersUp(source, source.root ? [] : MANIFESTS).flatMap((folder) =>
    entriesOf(folder).filter(({ name }) => /^tsconfig.*\.json$/.test(name))
      .map(({ name }) => textOf(join(folder, name)))
  );
}

/** Whether a source may be compiled to ES5, which is TypeScript 5's default. */
export function mayTargetEs5(source: Source): boolean {
  return compilerSettings(source).some((text) =>
    /"target"\s*:\s*"es[35]"/i.test(text) || !/"(target|extends|references)"/.test(text)
  );
}

/** Whether a source may be compiled with `isolatedDeclarations`. */
export function isolatesDeclarations(source: Source): boolean {
  return compilerSettings(source).some((text) =>
    /^[^/\n]*"isolatedDeclarations"\s*:\s*true/m.test(text)
  );
}
