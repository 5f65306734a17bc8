import { basename, dirname, join } from "node:path";
import runtime from "../../../runtimes/go/ouroboros_runtime.go" with { type: "text" };
import { entryAt, foldersAbove, ifPresent } from "../../system/files.ts";
import type { Fault, Helper, Source } from "../../instrument/language.ts";
import { lineEnding, shortHash } from "../../instrument/text.ts";

/** How a wrapped file reaches the runtime. */
export interface Linkage {
  /** Goes before the name of a function of the runtime. */
  prefix: string;
  imports: string[];
  /** Goes at the end of the file. */
  appendix?: string;
}

/** The underscore keeps the package out of `./...`, and so out of builds, tests and coverage. */
const FOLDER = "_ouroboros_runtime";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\]|\\.)+'|\/\/.*|\w+/g;

const BUILT_IN =
  /^(?:func|type|var|const) (append|len|make|panic|recover|string|error|byte|rune|bool|u?int\d*)\b/m;

/** The module whose packages a file can import. A vendored file counts as its main module's. */
function moduleOf({ path, root }: Source): { folder: string; name: string } | undefined {
  if (!path) return undefined;
  const folders = foldersAbove(path, root);
  const vendor = folders.findLastIndex((folder) =>
    basename(folder) === "vendor" && entryAt(join(folder, "modules.txt"))
  );
  const folder = folders.slice(vendor + 1).find((folder) => entryAt(join(folder, "go.mod")));
  const manifest = folder ? Deno.readTextFileSync(join(folder, "go.mod")) : "";
  const name = /^\s*module[\s("`]+([^\s"`]+)/m.exec(manifest.replace(/\/\/.*/g, ""))?.[1];
  return folder && name ? { folder, name } : undefined;
}

/**
 * Outside a module `go run main.go` can import only the standard library, so the file carries the
 * runtime itself, under names that no other file of its package has.
 */
function embedded(source: Source): Linkage {
  const prefix = `__${shortHash(source.label || source.text, 3)}`;
  const [, list, code] = /^import \(([^)]*)\)([^]*)/m.exec(runtime)!;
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

/** The other sources in a file's folder. Programs that lie together are run one by one. */
function packageMates({ path, text }: Source): string[] {
  if (!path || /^func main\(/m.test(text)) return [];
  return (ifPresent(() => [...Deno.readDirSync(dirname(path))]) ?? [])
    .filter(({ name, isFile }) => isFile && name.endsWith(".go") && name !== basename(path))
    .map(({ name }) => Deno.readTextFileSync(join(dirname(path), name)));
}

/** An embedded runtime would take its package's own `len`, say, for the built-in one. */
export function verify(plain: Source): Promise<Fault[]> {
  const texts = moduleOf(plain) ? [] : [plain.text, ...packageMates(plain)];
  const taken = texts.map((text) => BUILT_IN.exec(text)?.[1]).find(Boolean);
  const cause = `its package redefines ${taken}; give it a go.mod, or start from the folder of one`;
  return Promise.resolve(taken ? [{ line: 0, cause }] : []);
}

/** An import of the module's helper, or else the runtime's own text. */
export function linkageOf(source: Source): Linkage {
  const module = moduleOf(source);
  if (!module) return embedded(source);
  return { prefix: "__o.", imports: [`__o "${module.name}/${FOLDER}"`] };
}

/** One helper package a module. */
export function helpers(source: Source): Helper[] {
  const folder = moduleOf(source)?.folder;
  if (!folder) return [];
  return [{ path: join(folder, FOLDER, "ouroboros_runtime.go"), text: runtime, serves: folder }];
}
