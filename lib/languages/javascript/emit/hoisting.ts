import type { Node } from "web-tree-sitter";
import { asciiLiteral } from "../../../instrument/text.ts";
import type { FunctionEditor } from "./editor.ts";
import { type FunctionSite, isDeclaration } from "../syntax/locate.ts";
import { boundNames } from "../syntax/parameters.ts";
import { endOfCode, parts } from "../syntax/nodes.ts";

/** The names that a node adds to the scope of the whole function. */
export function namesDeclaredBy(node: Node): string[] {
  if (isDeclaration(node)) return [node.childForFieldName("name")!.text];
  if (node.type === "variable_declaration") {
    return parts(node).flatMap((declarator) => boundNames(declarator.childForFieldName("name")!));
  }
  const declares = node.type === "for_in_statement" &&
    node.childForFieldName("kind")?.type === "var";
  return declares ? boundNames(node.childForFieldName("left")!) : [];
}

/**
 * The names of a body's own function declarations that a `var` or another function declares too.
 * That is legal in a function's body, and an error in the block that wrapping puts round it.
 */
function clashingFunctions(site: FunctionSite): Node[] {
  if (!site.inside.some(isDeclaration)) return [];
  // Unless it is bound as before, `arguments` goes on showing the parameter that a function hides.
  const declared = new Set(site.params), repeated = new Set<string>();
  for (const name of site.inside.flatMap(namesDeclaredBy)) {
    (declared.has(name) ? repeated : declared).add(name);
  }
  if (repeated.size === 0) return [];
  return parts(site.body).filter(isDeclaration)
    .map((declaration) => declaration.childForFieldName("name")!)
    .filter((name) => repeated.has(name.text));
}

/** Renames each clashing declaration, and gives the statements that bind its name as before. */
export function rebindFunctions({ file, site, brackets }: FunctionEditor): string {
  return clashingFunctions(site).map(({ text: name, startIndex: start, endIndex: end }, index) => {
    const alias = `${name}${file.record}${index}`;
    brackets.push({ start, end, open: alias, close: "", replaces: true });
    return `var ${name}=({}).constructor.defineProperty(${alias},"name",{value:${
      asciiLiteral(name)
    }});`;
  }).join("");
}

/** Where a comment can end the last line of code above a statement, if the statement starts a line. */
function endOfLineAbove(statement: Node): number | undefined {
  let above = statement.previousSibling!;
  while (above.type === "comment" && above.text.startsWith("//")) above = above.previousSibling!;
  if (above.endPosition.row === statement.startPosition.row) return undefined;
  return above.type === "comment" ? above.endIndex : endOfCode(above);
}

/** For ES5, TypeScript objects to a function declared in a block, though what it emits is sound. */
export function excuseDeclarations({ site, brackets }: FunctionEditor): void {
  for (const declaration of parts(site.body).filter(isDeclaration)) {
    const at = endOfLineAbove(declaration);
    if (at) brackets.push({ start: at, end: at, open: "/* @ts-ignore */", close: "" });
  }
}
