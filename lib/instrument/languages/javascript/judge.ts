import type { ParserOptions, ParserPlugin } from "@babel/parser";
import type { Fault, Source, Verdict } from "../../language.ts";
import { isTypeScript } from "./dialect.ts";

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
  return (["decorators-legacy", "decorators"] as const).flatMap((decorators) =>
    syntaxes.flatMap((syntax) =>
      goals.map((sourceType) => ({
        sourceType,
        plugins: [...syntax, decorators, ...PROPOSALS],
        attachComment: false,
        // Babel does not know every kind of declaration that TypeScript and Flow can export.
        allowUndeclaredExports: true,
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

/** Babel's verdict on each source: valid if any reading accepts it. */
export async function judge(sources: Source[]): Promise<Verdict[]> {
  const { parse } = await import("@babel/parser");
  return sources.map((source): Verdict => {
    if (DECLARATIONS_ONLY.test(source.path ?? "")) return { kind: "valid" };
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
  });
}

/** Where wrapping broke the syntax, as it can if the grammar took a type for a function. */
export async function verify(plain: Source, wrapped: string): Promise<Fault[]> {
  const [verdict] = await judge([{ ...plain, text: wrapped }]);
  return verdict.kind === "broken" ? [verdict] : [];
}
