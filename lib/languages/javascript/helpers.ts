import { basename, dirname, join, relative, sep } from "node:path";
import runtime from "../../../runtimes/javascript/ouroboros_runtime.js" with { type: "text" };
import type { Helper, Source } from "../../instrument/language.ts";
import { isTypeScript } from "./dialect.ts";
import { foldersOfProject, foldersUp, MANIFESTS, sourceFolder } from "./project.ts";

const STEM = "ouroboros_runtime";
/** The project's own checks have no business with the helper. */
const UNCHECKED = "// @ts-nocheck\n/* eslint-disable */\n// deno-lint-ignore-file\n" +
  "/* istanbul ignore file */\n/* c8 ignore start */\n/* node:coverage disable */\n";
/** Folders that are compiled or served as a whole, so that nothing above them can be reached. */
const SHIPPED = /^(src|source|public|static|www)$/;
/** Folders whose every file a framework or a test runner loads. */
const SCANNED =
  /^(__\w+__|tests?|specs?|e2e|pages|api|routes|migrations|seeders|seeds|commands|models|plugins|rules)$/;

/**
 * JavaScript shares one helper a package. TypeScript has its own close by, since a file outside
 * the compiler's root folder is an error or moves every output file.
 */
function placeOfHelper(source: Source): { folder: string; serves: string } {
  if (!isTypeScript(source)) {
    const folders = foldersUp(source, MANIFESTS);
    const folder = folders.find((folder) => SHIPPED.test(basename(folder))) ?? folders.at(-1)!;
    return { folder, serves: folder };
  }
  const folders = foldersOfProject(source), project = folders.at(-1)!;
  const nearest = folders[
    folders.slice(0, -1).findLastIndex((folder) => SCANNED.test(basename(folder))) + 1
  ];
  // A build that excludes the tests and the tools' settings would still pick up a twin at the top.
  const main = sourceFolder(project);
  const shared = main && (nearest === project || nearest === main);
  return shared ? { folder: main, serves: project } : { folder: nearest, serves: nearest };
}

/** With the source's own kind of extension, every tool treats the helper as it does the source. */
function fileName({ extension }: Source, language: "js" | "ts"): string {
  return `${STEM}.${/^\.([cm])/.exec(extension)?.[1] ?? ""}${language}`;
}

/** How a source refers to its helper. */
export function helperSpecifier(source: Source): string {
  const way = source.path ? relative(dirname(source.path), placeOfHelper(source).folder) : "";
  const path = join(way, fileName(source, "js")).replaceAll(sep, "/");
  return path.startsWith("../") ? path : `./${path}`;
}

/**
 * The helper. TypeScript gets a twin: a compiler takes that for the `.js` file and emits it with the
 * rest, while whatever runs the sources directly finds the real one.
 */
export function helpers(source: Source): Helper[] {
  const { folder, serves } = placeOfHelper(source), text = UNCHECKED + runtime;
  const main = { path: join(folder, fileName(source, "js")), text, serves };
  if (!isTypeScript(source)) return [main];
  return [main, {
    path: join(folder, fileName(source, "ts")),
    text: `${text}export {};\n`,
    serves,
  }];
}
