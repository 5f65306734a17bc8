import { basename } from "node:path";
import type { Edit, ParsedSource } from "../../../instrument/language.ts";
import { shortHash } from "../../../instrument/text.ts";
import type { JavaFacts } from "../project/facts.ts";
import { packageOf } from "../syntax/package.ts";
import { helperText, slashed } from "./helper.ts";
import { IMPORT, RUNTIME_CLASS } from "./runtime.ts";

// Before Java 22, `java Main.java` compiles that one file and can see no helper beside it. A file
// that could be run so carries the helper itself, on its last line. Nor does
// `javac -d out src/A.java src/B.java` see one, so under `run`, where nobody reads the copy, every
// file of a small project without a build tool carries it.

/** The sign of a program's main class. */
export const MAIN = /\bvoid\s+main\s*\(/;

const DECLARES = /^(class|interface|enum|record)$/;
/** A comment or a literal is one token, so that a name inside it does not count. */
const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\s+/g;

/** A helper on one line. Imports could clash with the file's own, so names are spelled out. */
function oneLine(helper: string, name: string): string {
  const names = new Map([...helper.matchAll(IMPORT)].map(([, full, simple]) => [simple, full]));
  names.set(RUNTIME_CLASS, name);
  return helper.replace(IMPORT, "")
    .replace(TOKEN, (token) => /^[/\s]/.test(token) ? " " : names.get(token) ?? token).trim();
}

/** Whether the source needs others of its project, which rules out running it as a single file. */
function usesOtherSources({ text, facts }: ParsedSource<JavaFacts>): boolean {
  const top = packageOf(text).split(".")[0];
  if (top && [`import ${top}.`, `import static ${top}.`].some((own) => text.includes(own))) {
    return true;
  }
  const tokens = (text.match(TOKEN) ?? []).filter((token) => /^\w/.test(token));
  const used = new Set(tokens);
  tokens.forEach((token, at) => DECLARES.test(token) && used.delete(tokens[at + 1]));
  return facts.neighbours.some((name) => used.has(name));
}

function mustCarry(path: string, source: ParsedSource<JavaFacts>): boolean {
  if (/\/src\/[^/]+\/java/.test(slashed(path))) return false;
  return (source.plan.disposable && source.facts.mayBeListed) ||
    (MAIN.test(source.text) && !usesOtherSources(source));
}

/** The helper class that a source carries, if the compiler might not see one beside it. */
export function builtInHelper(
  source: ParsedSource<JavaFacts>,
): { name: string; edit: Edit } | undefined {
  const { path, tree } = source;
  if (!path || !mustCarry(path, source)) return undefined;
  const name = `${RUNTIME_CLASS}_${shortHash(basename(path), 5)}`;
  const declarations = tree.namedChildren.filter((node) => !node.type.endsWith("comment"));
  // With methods at the top level, the whole file is the body of a class.
  const nested = declarations.some((node) => node.type === "method_declaration");
  const edit = {
    at: declarations.at(-1)!.endIndex,
    text: (nested ? "static " : "") + oneLine(helperText(source), name),
  };
  return { name, edit };
}
