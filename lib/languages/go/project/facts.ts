import { basename, dirname, join, resolve } from "node:path";
import type { SourceText } from "../../../instrument/language.ts";
import { entryAt, foldersAbove } from "../../../system/files.ts";
import type { Searches } from "../../../system/searches.ts";
import { entriesOf, textOf } from "../../../system/surroundings.ts";
import { embedderOf } from "./embedding.ts";

/** A folder with a go.mod. */
export interface GoModule {
  folder: string;
  name: string;
}

/** What a Go source's surroundings tell. */
export interface GoFacts {
  module?: GoModule;
  /** The module stands in for another, so no one path would import its helper. */
  hasAlias?: boolean;
  /** The file whose `go:embed` line makes this source data of the program. */
  embedder?: string;
  /** Outside a module: a built-in that the embedded runtime needs and the package redefines. */
  redefined?: string;
}

const BUILT_IN =
  /^(?:func|type|var|const) (append|len|cap|delete|make|panic|recover|string|error|byte|rune|bool|u?int\d*)\b/m;

const REPLACEMENT = /^\s*(?:replace\s+)?([\w.~/-]+)(?:\s+v\S+)?\s*=>\s*(\.\S*)/gm;

function moduleIn(folder: string): GoModule | undefined {
  const manifest = textOf(join(folder, "go.mod")).replace(/\/\/.*/g, "");
  const name = /^\s*module[\s("`]+([^\s"`]+)/m.exec(manifest)?.[1];
  return name ? { folder, name } : undefined;
}

/** The module whose packages a file can import. A vendored file counts as its main module's. */
export function moduleOf(path: string, root?: string): GoModule | undefined {
  const folders = foldersAbove(path, root);
  const vendor = folders.findLastIndex((folder) =>
    basename(folder) === "vendor" && entryAt(join(folder, "modules.txt"))
  );
  const folder = folders.slice(vendor + 1).find((folder) => entryAt(join(folder, "go.mod")));
  return folder ? moduleIn(folder) : undefined;
}

/** The other path under which a `replace`, in a module above or beside it, builds a module. */
export function aliasOf(folder: string, name: string, root?: string): string | undefined {
  const manifests = foldersAbove(folder, root).flatMap((above) => [
    join(above, "go.work"),
    ...[".", ...entriesOf(above).map(({ name }) => name)].map((sub) => join(above, sub, "go.mod")),
  ]);
  for (const manifest of root && folder !== root ? manifests : []) {
    for (const [, path, target] of textOf(manifest).matchAll(REPLACEMENT)) {
      if (path !== name && resolve(dirname(manifest), target) === folder) return path;
    }
  }
  return undefined;
}

function redefinitionsIn(folder: string): { name: string; builtIn?: string }[] {
  return entriesOf(folder).filter(({ name, isFile }) => isFile && name.endsWith(".go"))
    .map(({ name }) => ({ name, builtIn: BUILT_IN.exec(textOf(join(folder, name)))?.[1] }));
}

/** Looks round a source. */
export function gatherFacts(source: SourceText, searches: Searches): GoFacts {
  const { path, root, text } = source;
  const module = path ? moduleOf(path, root) : undefined, embedder = embedderOf(source, searches);
  if (module) {
    const hasAlias = !!searches.once(aliasOf, module.folder, module.name, root);
    return { module, hasAlias, embedder };
  }
  // Programs that lie together are run one by one.
  const mates = path && !/^func main\(/m.test(text)
    ? searches.once(redefinitionsIn, dirname(path)).filter(({ name }) => name !== basename(path))
    : [];
  const redefined = BUILT_IN.exec(text)?.[1] ?? mates.find(({ builtIn }) => builtIn)?.builtIn;
  return { embedder, redefined };
}
