import { Buffer } from "node:buffer";
import type { Node } from "web-tree-sitter";
import { readTree } from "../../../../grammars/load.ts";
import judgeScript from "../../../../runtimes/python/judge.py" with { type: "text" };
import { callProgram, findProgram } from "../../../system/programs.ts";
import type { Source, Verdict } from "../../../instrument/language.ts";
import { LAZY_IMPORT, textToParse, withoutTypeDefaults } from "../syntax/grammar_text.ts";

/** What judge.py prints. A fault without a line is one of the compiler's own limits. */
interface Findings {
  minor: number;
  faults: ({ line: number | null; cause: string } | null)[];
}

/** Syntax that came with Python 3.`minor`: nodes of these types for which `uses` holds. */
interface NewSyntax {
  minor: number;
  types: string[];
  uses?: (node: Node) => boolean;
}

const OLDEST_MINOR = 9;

/** Before 3.12 a replacement field was part of an ordinary string literal. */
function needsNestedFStrings(field: Node): boolean {
  const quote = /["']+$/.exec(field.parent?.firstChild?.text ?? "")?.[0];
  if (!quote) return false;
  const { text } = field;
  return text.includes(quote) || /[\\#]|![rsa]\s|:.*\{.*:.*\{/s.test(text) ||
    (quote.length === 1 && text.includes("\n"));
}

function hasParent(...types: string[]): (node: Node) => boolean {
  return (node) => types.includes(node.parent?.type ?? "");
}

const NEW_SYNTAX: NewSyntax[] = [
  { minor: 10, types: ["match_statement"] },
  { minor: 10, types: ["named_expression"], uses: hasParent("subscript", "set") },
  { minor: 11, types: ["except_clause"], uses: (node) => /^except\s*\*/.test(node.text) },
  { minor: 11, types: ["list_splat", "splat_type"], uses: hasParent("subscript", "type") },
  {
    minor: 11,
    types: ["list_comprehension", "set_comprehension", "dictionary_comprehension"],
    uses: (node) => /\basync\s+for\b|\bawait\b/.test(node.text),
  },
  { minor: 12, types: ["type_alias_statement"] },
  { minor: 12, types: ["interpolation"], uses: needsNestedFStrings },
  {
    minor: 12,
    types: ["type_parameter"],
    uses: hasParent("function_definition", "class_definition"),
  },
  // Older compilers lose track of a private name that a comprehension assigns to.
  { minor: 13, types: ["named_expression"], uses: (node) => node.text.startsWith("__") },
  { minor: 14, types: ["string_start"], uses: (node) => /t/i.test(node.text) },
  {
    minor: 14,
    types: ["except_clause"],
    uses: (node) => node.children.some((child) => child!.type === ","),
  },
  {
    minor: 15,
    types: ["list_splat"],
    uses: hasParent("list_comprehension", "set_comprehension", "generator_expression"),
  },
  { minor: 15, types: ["dictionary_comprehension"], uses: (node) => /^\{\s*_:\S/.test(node.text) },
];

/** The newest Python 3 minor version whose syntax a source seems to use. */
function minorNeeded(source: Source): Promise<number> {
  return readTree("python", textToParse(source), (root) => {
    const has = ({ types, uses = () => true }: Omit<NewSyntax, "minor">): boolean =>
      (root.descendantsOfType(types) as Node[]).some(uses);
    const isPython2 = has({ types: ["exec_statement"] }) ||
      has({ types: ["print_statement"], uses: (node) => !node.text.includes(">>") });
    if (isPython2) return 0;
    const hasTypeDefaults = withoutTypeDefaults(source.text) !== source.text;
    const minors = NEW_SYNTAX.filter(has).map(({ minor }) => minor);
    if (source.text.match(LAZY_IMPORT)) minors.push(15);
    return Math.max(hasTypeDefaults ? 13 : OLDEST_MINOR, ...minors);
  });
}

async function compileAll(
  python: string,
  sources: Pick<Source, "text" | "encoding">[],
): Promise<Findings | undefined> {
  const input = Buffer.concat(sources.flatMap(({ text, encoding }) => {
    const bytes = Buffer.from(text, encoding);
    return [Buffer.from(`${bytes.length}\n`), bytes];
  }));
  // Isolated, without `site`, and writing no bytecode: nothing of the project's is imported.
  const flags = ["-I", "-S", "-B", "-W", "ignore"];
  const { code, stdout } = await callProgram(python, [...flags, "-c", judgeScript], { input });
  return code === 0 ? JSON.parse(stdout) : undefined;
}

/** Why each text does not compile, as far as the Python on PATH can tell. */
export async function faultsOf(texts: string[]): Promise<(string | undefined)[]> {
  const python = findProgram(["python3", "python"]);
  const sources = texts.map((text) => ({ text, encoding: "utf8" as const }));
  const findings = python ? await compileAll(python, sources) : undefined;
  return findings?.faults.map((fault) => fault?.cause) ?? [];
}

/** Asks the Python on PATH to compile each source, and trusts a refusal if it knows the syntax. */
export async function judge(sources: Source[]): Promise<Verdict[]> {
  const python = findProgram(["python3", "python"]);
  const findings = python ? await compileAll(python, sources) : undefined;
  if (!findings) {
    const why = python ? `${python} did not run as Python 3` : "python3 is not on PATH";
    return sources.map(() => ({ kind: "unjudged", why }));
  }
  return await Promise.all(findings.faults.map(async (fault, at): Promise<Verdict> => {
    if (!fault) return { kind: "valid" };
    const { line, cause } = fault, judge = `Python 3.${findings.minor}`;
    if (line === null) return { kind: "unjudged", why: `${judge} gave up: ${cause}` };
    const needed = await minorNeeded(sources[at]);
    if (needed <= findings.minor) return { kind: "broken", line, cause };
    const why = `it uses syntax of Python 3.${needed}, and the one on PATH is ${judge}`;
    return { kind: "unjudged", why };
  }));
}
