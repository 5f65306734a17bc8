import { basename, dirname } from "node:path";
import runtime from "../../../../runtimes/java/OuroborosRuntime.java" with { type: "text" };
import { ifPresent } from "../../../system/files.ts";
import type { Edit, ParsedSource } from "../../language.ts";
import { shortHash } from "../../text.ts";
import { packageOf, RUNTIME_CLASS, slashed } from "./helper.ts";

// Before Java 22, `java Main.java` compiles that one file and can see no helper beside it. A file
// that could be run so carries the helper itself, on its last line.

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

/** Whether the source needs others of its project, which rules out running it as a single file. */
function hasCompany(path: string, text: string): boolean {
  if (/\/src\/[^/]+\/java/.test(slashed(path))) return true;
  const top = packageOf(text).split(".")[0];
  if (top && [`import ${top}.`, `import static ${top}.`].some((own) => text.includes(own))) {
    return true;
  }
  const words = new Set(text.match(/[\w$]+/g));
  return (ifPresent(() => [...Deno.readDirSync(dirname(path))]) ?? []).some(({ name }) =>
    name.endsWith(".java") && name !== basename(path) && words.has(basename(name, ".java"))
  );
}

/** The helper class that a single-file program carries, or nothing for any other source. */
export function builtInHelper(source: ParsedSource): { name: string; edit: Edit } | undefined {
  const { path, text, tree } = source;
  if (!path || !MAIN.test(text) || hasCompany(path, text)) return undefined;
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
