import { basename, dirname, join } from "node:path";
import runtime from "../../../runtimes/java/OuroborosRuntime.java" with { type: "text" };
import { ancestry, entryAt, ifPresent, isWithin } from "../../system/files.ts";
import type { Edit, ParsedSource } from "../../instrument/language.ts";
import { shortHash } from "../../instrument/text.ts";
import { packageOf, RUNTIME_CLASS, slashed } from "./helper.ts";

// Before Java 22, `java Main.java` compiles that one file and can see no helper beside it. A file
// that could be run so carries the helper itself, on its last line. Nor does
// `javac -d out src/A.java src/B.java` see one, so under `run`, where nobody reads the copy, every
// file of a small project without a build tool carries it.

const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts", "build.xml"];
/** A folder with more sources is taken to be compiled whole; each copy costs javac time. */
const MOST_LISTED = 20;

const DECLARES = /^(class|interface|enum|record)$/;
const MAIN = /\bvoid\s+main\s*\(/;
const IMPORT = /^import ([\w.]+\.(\w+));/gm;
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|[-+&|<>=!]+|\S/g;

/** The runtime on one line. Imports could clash with the file's own, so names are spelled out. */
function oneLine(name: string): string {
  const names = new Map([...runtime.matchAll(IMPORT)].map(([, full, simple]) => [simple, full]));
  names.set(RUNTIME_CLASS, name);
  let line = "", last = "";
  for (const [token] of runtime.replace(IMPORT, "").matchAll(TOKEN)) {
    if (/^\/[/*]/.test(token)) continue;
    if (/^(\w\w|[-+&|<>=!]{2})$/.test(last + token[0])) line += " ";
    line += names.get(token) ?? token;
    last = token.at(-1)!;
  }
  return line;
}

function sourcesIn(folder: string): string[] {
  return (ifPresent(() => [...Deno.readDirSync(folder)]) ?? [])
    .filter(({ name, isFile }) => isFile && name.endsWith(".java"))
    .map(({ name }) => join(folder, name));
}

/** Whether the source needs others of its project, which rules out running it as a single file. */
function hasCompany(path: string, text: string): boolean {
  const top = packageOf(text).split(".")[0];
  if (top && [`import ${top}.`, `import static ${top}.`].some((own) => text.includes(own))) {
    return true;
  }
  // A comment or a string is one token, so a name inside it does not count.
  const tokens: string[] = text.match(TOKEN) ?? [];
  const used = new Set(tokens);
  tokens.forEach((token, at) => DECLARES.test(token) && used.delete(tokens[at + 1]));
  // In a folder of programs, Stack.java is not what another means by Stack.
  return sourcesIn(dirname(path)).some((other) =>
    used.has(basename(other, ".java")) && !MAIN.test(Deno.readTextFileSync(other))
  );
}

/** Whether the command to be traced may well name each source that it compiles. */
function mayBeListed(path: string, root?: string): boolean {
  const folders = ancestry(dirname(path)).filter((folder) => root && isWithin(folder, root));
  return sourcesIn(dirname(path)).length <= MOST_LISTED &&
    !folders.some((folder) => BUILD_FILES.some((name) => entryAt(join(folder, name))));
}

function mustCarry(path: string, { text, root, plan }: ParsedSource): boolean {
  if (/\/src\/[^/]+\/java/.test(slashed(path))) return false;
  return (plan.disposable && mayBeListed(path, root)) ||
    (MAIN.test(text) && !hasCompany(path, text));
}

/** The helper class that a source carries, if the compiler might not see one beside it. */
export function builtInHelper(source: ParsedSource): { name: string; edit: Edit } | undefined {
  const { path, tree } = source;
  if (!path || !mustCarry(path, source)) return undefined;
  const name = `${RUNTIME_CLASS}_${shortHash(basename(path), 5)}`;
  const declarations = tree.namedChildren.filter((node) => !node.type.endsWith("comment"));
  // With methods at the top level, the whole file is the body of a class.
  const nested = declarations.some((node) => node.type === "method_declaration");
  const edit = {
    at: declarations.at(-1)!.endIndex,
    text: (nested ? "static " : "") + oneLine(name),
  };
  return { name, edit };
}
