import type { ParserOptions, ParserPlugin } from "@babel/parser";
import type { Source, Verdict } from "../../language.ts";
import { isTypeScript } from "./dialect.ts";

interface BabelError extends Error {
  loc?: { line: number; index: number };
}

const PROPOSALS: ParserPlugin[] = [
  "decoratorAutoAccessors",
  "deferredImportEvaluation",
  "exportDefaultFrom",
  "sourcePhaseImports",
];

/** Each way in which a tool might read the source, the likeliest first. */
function readings(source: Source): ParserOptions[] {
  const typed = isTypeScript(source);
  const dts = /\.d(\.\w+)?\.[cm]?ts$/.test(source.path ?? "");
  const syntaxes: ParserPlugin[][] = !typed
    ? [["jsx"], ["jsx", ["flow", { all: true }]]]
    : source.extension === ".tsx"
    ? [["typescript", "jsx"]]
    : [[["typescript", { dts }]]];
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

/** Babel's verdict on each source: valid if any reading accepts it. */
export async function judge(sources: Source[]): Promise<Verdict[]> {
  const { parse } = await import("@babel/parser");
  return sources.map((source): Verdict => {
    let furthest = { line: 1, index: -1, cause: "" };
    for (const options of readings(source)) {
      try {
        parse(source.text, options);
        return { kind: "valid" };
      } catch (error) {
        const { loc, message } = error as BabelError;
        if (!loc) return { kind: "unjudged", why: `the parser gave up: ${message}` };
        // The reading that got furthest is the one that the author meant.
        if (loc.index > furthest.index) {
          furthest = { ...loc, cause: message.replace(/\.? \(\d+:\d+\)$/, "") };
        }
      }
    }
    return { kind: "broken", line: furthest.line, cause: furthest.cause };
  });
}
