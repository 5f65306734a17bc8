import type { Node } from "web-tree-sitter";

const WITHOUT_CODE = ["comment", "global_statement", "nonlocal_statement", "line_continuation"];
const SCOPES = ["function_definition", "class_definition", "decorated_definition"];
/** Clauses that test something before their block runs. */
const TESTING_CLAUSES = ["elif_clause", "except_clause", "except_group_clause"];

/** Whether a statement is a string and nothing more. */
export function isDocstring(statement: Node): boolean {
  if (statement.type !== "expression_statement") return false;
  let value = statement.firstNamedChild;
  while (value?.type === "parenthesized_expression") {
    value = value.namedChildren.find((child) => child!.type !== "comment") ?? null;
  }
  return value?.type === "string" || value?.type === "concatenated_string";
}

function hasCode(statement: Node): boolean {
  if (statement.type !== "expression_statement") return !WITHOUT_CODE.includes(statement.type);
  const first = statement.firstNamedChild;
  const isAnnotation = first?.type === "assignment" && !first.childForFieldName("right");
  return !isAnnotation && !isDocstring(statement);
}

function startsInside(statement: Node): number[] {
  if (statement.type === "expression_statement" || SCOPES.includes(statement.type)) return [];
  return (statement.namedChildren as Node[]).flatMap((child) => {
    if (child.type === "block") return statementStarts(child);
    if (!child.type.endsWith("_clause")) return [];
    return [
      ...TESTING_CLAUSES.includes(child.type) ? [child.startIndex] : [],
      ...startsInside(child),
    ];
  });
}

/** Where each statement of a block begins, in order. Nested functions and classes are not entered. */
export function statementStarts(block: Node | null): number[] {
  return (block?.namedChildren as Node[] ?? []).filter(hasCode)
    .flatMap((statement) => [statement.startIndex, ...startsInside(statement)]);
}
