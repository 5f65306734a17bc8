import { existsSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import runtime from "../../../../runtimes/javascript/ouroboros_runtime.js" with { type: "text" };
import type { Helper, Source } from "../../language.ts";
import { isTypeScript } from "./dialect.ts";

const STEM = "ouroboros_runtime";
/** The project's own checks have no business with the helper. */
const UNCHECKED = "// @ts-nocheck\n/* eslint-disable */\n// deno-lint-ignore-file\n";
const MANIFESTS = ["package.json", "deno.json", "deno.jsonc"];
/** Folders that are compiled or served as a whole, so that nothing above them can be reached. */
const SHIPPED = /^(src|source|public|static|www)$/;
/** Folders whose every file a framework or a test runner loads. */
const SCANNED =
  /^(__\w+__|tests?|specs?|e2e|pages|api|routes|migrations|seeders|seeds|commands|models|plugins|rules)$/;

/** The folders from a source's own up to its package's; only the first if it is in no package. */
function foldersUp(source: Source, manifests: string[]): string[] {
  const folders: string[] = [];
  for (let folder = dirname(source.path!);; folder = dirname(folder)) {
    folders.push(folder);
    if (folder === source.root || manifests.some((name) => existsSync(join(folder, name)))) {
      return folders;
    }
    if (folder === dirname(folder)) return folders.slice(0, 1);
  }
}

/**
 * JavaScript shares one helper a package. TypeScript has its own close by, since a file outside
 * the compiler's root folder is an error or moves every output file.
 */
function helperFolder(source: Source): string {
  if (!isTypeScript(source)) {
    const folders = foldersUp(source, MANIFESTS);
    return folders.find((folder) => SHIPPED.test(basename(folder))) ?? folders.at(-1)!;
  }
  const folders = foldersUp(source, [...MANIFESTS, "tsconfig.json"]);
  return folders[
    folders.slice(0, -1).findLastIndex((folder) => SCANNED.test(basename(folder))) + 1
  ];
}

/** With the source's own kind of extension, every tool treats the helper as it does the source. */
function fileName({ extension }: Source, language: "js" | "ts"): string {
  return `${STEM}.${/^\.([cm])/.exec(extension)?.[1] ?? ""}${language}`;
}

/** How a source refers to its helper. */
export function helperSpecifier(source: Source): string {
  const up = source.path ? relative(dirname(source.path), helperFolder(source)) : "";
  return `${up.replaceAll(sep, "/") || "."}/${fileName(source, "js")}`;
}

/**
 * The helper. TypeScript gets a twin: a compiler takes that for the `.js` file and emits it with the
 * rest, while whatever runs the sources directly finds the real one.
 */
export function helpers(source: Source): Helper[] {
  const serves = helperFolder(source), text = UNCHECKED + runtime;
  const main = { path: join(serves, fileName(source, "js")), text, serves };
  if (!isTypeScript(source)) return [main];
  return [main, {
    path: join(serves, fileName(source, "ts")),
    text: `${text}export {};\n`,
    serves,
  }];
}
