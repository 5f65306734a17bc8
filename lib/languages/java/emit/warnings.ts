import type { Node } from "web-tree-sitter";
import type { Edit, ParsedSource } from "../../../instrument/language.ts";

// Checkers that run inside javac, as Error Prone does, dislike the added code, and under -Werror
// fail the build. They honour "all". javac does not, and has two complaints of its own: that the
// array of a @SafeVarargs method is passed on, and under `run` that a constructor passes on `this`.

/** The value of a declaration's own `@SuppressWarnings`, of which it may have only one. */
function suppressedBy(declaration: Node): Node | null | undefined {
  const modifiers = declaration.firstChild?.type === "modifiers" ? declaration.firstChild : null;
  const argument = modifiers?.namedChildren
    .find((node) =>
      /^(java\.lang\.)?SuppressWarnings$/.test(node.childForFieldName("name")?.text ?? "")
    )
    ?.childForFieldName("arguments")?.namedChildren.find((node) => !node.isExtra);
  return argument?.type === "element_value_pair" ? argument.childForFieldName("value") : argument;
}

/** Edits that suppress warnings in each top-level declaration that holds one of `offsets`. */
export function quietEdits({ tree, text, plan }: ParsedSource, offsets: number[]): Edit[] {
  const words = (text.includes("SafeVarargs") ? '"all", "varargs"' : '"all"') +
    (plan.disposable ? ', "this-escape"' : "");
  return tree.namedChildren.flatMap((declaration): Edit[] => {
    if (!declaration.type.endsWith("_declaration")) return [];
    const { startIndex: start, endIndex: end } = declaration;
    if (!offsets.some((offset) => start <= offset && offset < end)) return [];
    const value = suppressedBy(declaration);
    if (!value) return [{ at: start, text: `@java.lang.SuppressWarnings({${words}})` }];
    if (text[value.startIndex] === "{") return [{ at: value.startIndex + 1, text: `${words},` }];
    return [{ at: value.startIndex, text: `{${words},` }, { at: value.endIndex, text: "}" }];
  });
}
