import type { Source } from "../../../instrument/language.ts";
import { lineEnding, shortHash } from "../../../instrument/text.ts";
import type { GoFacts } from "../project/facts.ts";
import { IN_PLACE_RUNTIME, runRuntime } from "./runtime.ts";

/** How a wrapped file reaches the runtime. */
export interface Linkage {
  /** Goes before the name of a function of the runtime. */
  prefix: string;
  imports: string[];
  /** Goes at the end of the file. */
  appendix?: string;
}

// The underscore keeps a package out of `./...`, and so out of builds, tests and coverage. The two
// are apart because a project under `run` may hold files that are wrapped in place.
export const IN_PLACE_FOLDER = "_ouroboros_runtime", RUN_FOLDER = "_ouroboros_runtime_run";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)+'|\/\/.*|\w+/g;

/** The helper that a source needs, and the name of its folder. */
export function runtimeFor({ plan, root }: Source): { folder: string; text: string } {
  return plan.disposable
    ? { folder: RUN_FOLDER, text: runRuntime(root ?? "") }
    : { folder: IN_PLACE_FOLDER, text: IN_PLACE_RUNTIME };
}

/**
 * Outside a module `go run main.go` can import only the standard library, so the file carries the
 * runtime itself, under names that no other file of its package has.
 */
function embedded(source: Source): Linkage {
  const prefix = `__${shortHash(source.label || source.text, 3)}`;
  const [, list, code] = /^import \(([^)]*)\)([^]*)/m.exec(runtimeFor(source).text)!;
  const paths = list.trim().split(/\s+/);
  const packages = paths.map((path) => /(\w+)"$/.exec(path)![1]);
  const declared = [...code.matchAll(/^(?:func|type|const|var) (?!init\b)(\w+)/gm)];
  const names = new Set([...packages, ...declared.map((found) => found[1])]);
  const renamed = code.replace(TOKEN, (token) => {
    if (token.startsWith("//go:")) return token.replace(" ", ` ${prefix}`);
    return token.startsWith("//") ? "" : names.has(token) ? prefix + token : token;
  });
  const lines = renamed.split("\n").map((line) => line.trim().replace(/ {2,}/g, " "));
  return {
    prefix,
    imports: paths.map((path, at) => `${prefix}${packages[at]} ${path}`),
    appendix: ["", ...lines.filter(Boolean), ""].join(lineEnding(source.text))
      .replaceAll("…", "\\u2026"),
  };
}

/** An import of the module's helper, or else the runtime's own text. */
export function linkageOf(source: Source<GoFacts>): Linkage {
  const { module, hasAlias } = source.facts;
  if (!module || hasAlias && source.plan.disposable) return embedded(source);
  return { prefix: "__o.", imports: [`__o "${module.name}/${runtimeFor(source).folder}"`] };
}
