import ignore from "ignore";
import { resolve } from "node:path";
import { gathered } from "../languages/list.ts";
import { isWithin, slashedRelative } from "../system/files.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import type { WantedFile } from "./listing.ts";
import type { Recording } from "./run_plan.ts";

/** Which of a project's functions to record. Paths are .gitignore patterns. */
export interface Narrowing extends Recording {
  include?: string[];
  exclude?: string[];
}

/** Other people's code and generated code, where projects keep it under version control. */
export const NOT_OWN: string[] = [
  ..."vendor/ vendored/ third_party/ third-party/ .*/".split(" "),
  ...gathered("foreignPaths"),
];

/** Tells whether a relative path matches any pattern. An absolute or `./` path is made relative. */
export function pathMatcher(
  project: string,
  patterns: string[] = [],
): (relative: string) => boolean {
  if (!patterns.length) return () => false;
  const rules = ignore({ ignorecase: false }).add(patterns.map((pattern) => {
    const path = resolve(project, pattern);
    const isPath = /^(\.$|\.?\/)/.test(pattern) && isWithin(path, project);
    return isPath ? `/${slashedRelative(project, path) || "*"}` : pattern;
  }));
  return (relative) => rules.ignores(relative);
}

/** Tells whether a file of the project should be wrapped. `include` reaches ignored files too. */
export function fileSelector(
  project: string,
  { include, exclude }: Narrowing,
): (relative: string, file: Pick<WantedFile, "standing">) => boolean {
  const isForeign = pathMatcher(project, NOT_OWN);
  const isIncluded = include?.length ? pathMatcher(project, include) : undefined;
  const isExcluded = pathMatcher(project, exclude);
  return (relative, { standing }) =>
    standing !== "dependency" && !!languageOfPath(relative) && !isExcluded(relative) &&
    (standing === "package" ||
      (isIncluded?.(relative) ?? (standing !== "ignored" && !isForeign(relative))));
}
