import { dirname, join, relative, sep } from "node:path";
import type { Helper, Source } from "../../../instrument/language.ts";
import type { Facts } from "../facts.ts";
import { isTypeScript } from "../syntax/dialect.ts";
import { RUNTIME } from "./runtime.ts";

const STEM = "ouroboros_runtime";
/** The project's own checks have no business with the helper. */
const UNCHECKED = "// @ts-nocheck\n/* eslint-disable */\n// deno-lint-ignore-file\n" +
  "/* istanbul ignore file */\n/* c8 ignore start */\n/* node:coverage disable */\n";
/** With the source's own kind of extension, every tool treats the helper as it does the source. */
function fileName({ extension }: Source, language: "js" | "ts"): string {
  return `${STEM}.${/^\.([cm])/.exec(extension)?.[1] ?? ""}${language}`;
}

/** How a source refers to its helper. */
export function helperSpecifier(source: Source<Facts>): string {
  const way = source.path ? relative(dirname(source.path), source.facts.helper.folder) : "";
  const path = join(way, fileName(source, "js")).replaceAll(sep, "/");
  return path.startsWith("../") ? path : `./${path}`;
}

/**
 * The helper. TypeScript gets a twin: a compiler takes that for the `.js` file and emits it with the
 * rest, while whatever runs the sources directly finds the real one. Under `run` there is none.
 */
export function helpers(source: Source<Facts>): Helper[] {
  if (source.plan.disposable) return [];
  const { folder, serves } = source.facts.helper, text = UNCHECKED + RUNTIME;
  const main = { path: join(folder, fileName(source, "js")), text, serves };
  if (!isTypeScript(source)) return [main];
  return [main, {
    path: join(folder, fileName(source, "ts")),
    text: `${text}export {};\n`,
    serves,
  }];
}
