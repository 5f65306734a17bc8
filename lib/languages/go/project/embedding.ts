import { basename, join } from "node:path";
import { entryAt, foldersAbove, slashedRelative } from "../../../system/files.ts";
import { entriesOf, textOf } from "../../../system/surroundings.ts";
import type { Searches } from "../../../system/searches.ts";
import type { SourceText } from "../../../instrument/language.ts";

/** One pattern of a `go:embed` line. */
interface Embedding {
  /** The file that has the line. */
  by: string;
  /** Matches a path from that file's folder; its group is the part below an embedded folder. */
  paths: RegExp;
  /** Inside a folder, names that start with `.` or `_` count too. */
  all: boolean;
}

function expression(glob: string): RegExp {
  const pattern = glob.replace(/\[[^\]]+\]|\\?[^\w/]/gu, (part) => {
    if (part === "*") return "[^/]*";
    // A class is taken for any character, which at worst leaves a file plain.
    if (part === "?" || /^\[./.test(part)) return "[^/]";
    return `\\u{${part.replace(/^\\(?=.)/u, "").codePointAt(0)!.toString(16)}}`;
  });
  return new RegExp(`^${pattern}(/.*)?$`, "u");
}

function embeddingsOf(file: string): Embedding[] {
  const text = textOf(file);
  if (!text.includes('"embed"')) return [];
  return [...text.matchAll(/^[ \t]*\/\/go:embed[ \t](.*)/gm)]
    .flatMap(([, list]) => [...list.matchAll(/["`]([^"`]+)["`]|\S+/g)])
    .map(([bare, glob = bare]) => ({
      by: basename(file),
      paths: expression(glob.replace(/^all:/, "")),
      all: glob.startsWith("all:"),
    }));
}

function embeddingsIn(folder: string): Embedding[] {
  return entriesOf(folder).filter(({ name }) => name.endsWith(".go"))
    .flatMap(({ name }) => embeddingsOf(join(folder, name)));
}

/** The name of a file whose `go:embed` line makes this source data of the program. */
export function embedderOf({ path, root }: SourceText, searches: Searches): string | undefined {
  if (!path) return undefined;
  const folders = foldersAbove(path, root);
  const module = folders.findIndex((folder) => entryAt(join(folder, "go.mod")));
  for (const folder of module < 0 ? folders : folders.slice(0, module + 1)) {
    const way = slashedRelative(folder, path);
    for (const { by, paths, all } of searches.once(embeddingsIn, folder)) {
      const match = paths.exec(way);
      if (match && (all || !/\/[._]/.test(match[1] ?? ""))) return by;
    }
  }
  return undefined;
}
