import ignore from "ignore";
import { join, resolve } from "node:path";
import { isWithin, slashedRelative } from "../system/files.ts";
import { ignoreRules } from "../workspace/ignore_rules.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import type { Recording } from "./run_plan.ts";

/** Which of a project's functions to record. Paths are .gitignore patterns. */
export interface Narrowing extends Recording {
  include?: string[];
  exclude?: string[];
}

/** Other people's code and generated code, where projects keep it under version control. */
const NOT_OWN =
  "vendor/ vendored/ third_party/ third-party/ /deps/ _build/ CMakeFiles/ obj/ .*/ *.min.js";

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
): (relative: string) => boolean {
  const isIgnored = ignoreRules(project);
  const isForeign = pathMatcher(project, NOT_OWN.split(" "));
  const isOwn = (relative: string): boolean =>
    !isForeign(relative) && !isIgnored(join(project, relative), false);
  const isChosen = include?.length ? pathMatcher(project, include) : isOwn;
  const isExcluded = pathMatcher(project, exclude);
  return (relative) => !!languageOfPath(relative) && isChosen(relative) && !isExcluded(relative);
}
