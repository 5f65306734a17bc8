import type { ParserOptions, ParserPlugin } from "@babel/parser";
import type { Fault, Source, Verdict } from "../../../instrument/language.ts";
import { isTypeScript } from "../syntax/dialect.ts";

interface BabelError extends Error {
  loc?: { line: number; index: number };
}

/** Such a file has no function to wrap, so it is never changed. */
const DECLARATIONS_ONLY = /\.d(\.\w+)?\.[cm]?ts$/;
const PROPOSALS: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "exportDefaultFrom",
  "sourcePhaseImports",
];

let babel: Promise<typeof import("@babel/parser")> | undefined;

/** Each way in which a tool might read the source, the likeliest first. */
function readings(source: Source): ParserOptions[] {
  const typed = isTypeScript(source);
  const syntaxes: ParserPlugin[][] = !typed
    ? [["jsx"], ["jsx", ["flow", { all: true }]]]
    : source.extension === ".tsx"
    ? [["typescript", "jsx"]]
    : [["typescript"]];
  const goals: ParserOptions["sourceType"][] = source.extension.startsWith(".m")
    ? ["module"]
    : /^(import|export)\b/m.test(source.text)
    ? ["module", "commonjs"]
    : ["commonjs", "module"];
  // Babel does not know every kind of declaration that TypeScript and Flow can export.
  const allowUndeclaredExports = typed || /\b(declare|interface|type) /.test(source.text);
  return (["decorators-legacy", "decorators"] as const).flatMap((decorators) =>
    syntaxes.flatMap((syntax) =>
      goals.map((sourceType) => ({
        sourceType,
        plugins: [...syntax, decorators, ...PROPOSALS],
        attachComment: false,
        allowUndeclaredExports,
      }))
    )
  );
}

/** Whether a name declared twice may be a type and a value, which only the compiler can tell. */
function mayMerge(source: Source, cause: string): boolean {
  const name = /^Identifier '(\w+)' has already been declared/.exec(cause)?.[1];
  const elsewhere = new RegExp(`^\\s*(declare (module|global)|import [^"'\`]*\\b${name}\\b)`, "m");
  return name !== undefined && isTypeScript(source) && elsewhere.test(source.text);
}

/** Whether V8 takes the source for CommonJS. It compiles without running, far faster than Babel. */
function compilesAsScript(source: Source): boolean {
  if (isTypeScript(source) || source.extension === ".mjs") return false;
  try {
    new Function(source.text.replace(/^#!/, "//"));
    return true;
  } catch {
    return false;
  }
}

/** Valid if V8 or any of Babel's readings accepts the source. */
async function verdictOn(source: Source): Promise<Verdict> {
  if (DECLARATIONS_ONLY.test(source.path ?? "") || compilesAsScript(source)) {
    return { kind: "valid" };
  }
  const { parse } = await (babel ??= import("@babel/parser"));
  let furthest = { line: 1, index: -1, cause: "" };
  for (const options of readings(source)) {
    try {
      parse(source.text, options);
      return { kind: "valid" };
    } catch (error) {
      const { loc, message } = error as BabelError;
      if (!loc) return { kind: "unjudged", why: `the parser gave up: ${message}` };
      if (mayMerge(source, message)) return { kind: "unjudged", why: "it needs type checking" };
      // The reading that got furthest is the one that the author meant.
      if (loc.index > furthest.index) {
        furthest = { ...loc, cause: message.replace(/\.? \(\d+:\d+\)$/, "") };
      }
    }
  }
  return { kind: "broken", line: furthest.line, cause: furthest.cause };
}

/** One verdict a source. */
export function judge(sources: Source[]): Promise<Verdict[]> {
  return Promise.all(sources.map(verdictOn));
}

/** Where wrapping broke the syntax, as it can if the grammar took a type for a function. */
export async function verify(plain: Source, wrapped: string): Promise<Fault[]> {
  const verdict = await verdictOn({ ...plain, text: wrapped });
  return verdict.kind === "broken" ? [verdict] : [];
}
