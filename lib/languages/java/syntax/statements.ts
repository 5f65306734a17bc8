// A function's statements, and which locals Java lets a probe read among them.
import type { Node } from "web-tree-sitter";
import {
  type Block,
  blockOf,
  type Statement,
  type StatementRules,
} from "../../../instrument/statements.ts";
import type { JavaSite } from "./locate.ts";

/** A stretch of code throughout which some locals have values. */
export interface Guard {
  start: number;
  end: number;
  locals: string[];
  /** It is one statement, and ends before its semicolon. */
  isBare: boolean;
}

/** Where a function's probes go. */
export interface Flow {
  /** The body, then each arm of a switch expression. */
  blocks: Block[];
  /** The arms that are a bare expression, which braces would need to `yield`. */
  yields: { start: number; end: number; line: number }[];
  /** Outermost first. */
  guards: Guard[];
  /** The finally blocks whose end can be reached. */
  cleanups: { start: number; end: number }[];
}

// The JVM allows a method 64 KiB of code, and a probe with its locals takes some 40 bytes.
const MOST_STATEMENTS = 600, MOST_GUARDS = 24, MOST_LOCALS = 6;

const SIMPLE = /^(expression_statement|local_variable_declaration|assert_statement)$/;
const LOOP = /^(while|do|for|enhanced_for)_statement$/;
const OWN_SCOPES = ["lambda_expression", "class_body", "interface_body", "enum_body"];

function fields(node: Node, ...names: string[]): Node[] {
  return names.flatMap((name) => node.childrenForFieldName(name));
}

function parts(node: Node): Node[] {
  return node.namedChildren.filter(({ isExtra }) => !isExtra);
}

/** What a statement is at heart. The grammar may take a switch for an expression. */
function core(node: Node): Node {
  if (node.type === "labeled_statement") return core(node.lastChild!);
  const isSwitch = node.type === "expression_statement" &&
    node.firstChild!.type === "switch_expression";
  return isSwitch ? node.firstChild! : node;
}

function kindOf(node: Node): Statement["kind"] | undefined {
  const { type, text } = core(node);
  if (SIMPLE.test(type)) {
    return node.type === "labeled_statement" || /^switch\b/.test(text) ? "other" : "simple";
  }
  if (type === "if_statement") return "branch";
  if (LOOP.test(type)) return "loop";
  return /_statement$|^(block|switch_expression)$/.test(type) ? "other" : undefined;
}

function armsOf(switchNode: Node): Node[] {
  return parts(switchNode.childForFieldName("body")!)
    .map((arm) => arm.type === "switch_rule" ? parts(arm).at(-1)! : arm);
}

function blocksOf(statement: Node): Node[] {
  const node = core(statement);
  if (node.type === "block") return [node];
  if (node.type === "switch_expression") return armsOf(node);
  const clauses = node.type.startsWith("try")
    ? parts(node).filter(({ type }) => type.endsWith("_clause")).map((clause) =>
      parts(clause).at(-1)!
    )
    : [];
  return [...fields(node, "consequence", "alternative", "body"), ...clauses];
}

function contentsOf(block: Node): { start: number; nodes: Node[] } | undefined {
  if (!/^(block|constructor_body|switch_block_statement_group)$/.test(block.type)) return undefined;
  return { start: block.startIndex + 1, nodes: parts(block) };
}

/** The variables that an expression is sure to assign or to call a method of. */
function touched(node: Node): Node[] {
  switch (node.type) {
    case "assignment_expression":
      return fields(node, "left").flatMap(variable).concat(fields(node, "right").flatMap(touched));
    case "update_expression":
      return parts(node).flatMap(variable);
    case "method_invocation":
      return fields(node, "object").flatMap(variable);
    case "binary_expression": {
      const mayStop = /^(&&|\|\|)$/.test(node.childForFieldName("operator")!.type);
      return fields(node, "left", ...(mayStop ? [] : ["right"])).flatMap(touched);
    }
    case "expression_statement":
    case "parenthesized_expression":
      return parts(node).flatMap(touched);
    default:
      return [];
  }
}

function variable(node: Node): Node[] {
  if (node.type === "array_access") return fields(node, "array").flatMap(variable);
  const isVariable = node.type === "identifier" || /^this\.[\w$]+$/.test(node.text);
  return isVariable
    ? [node]
    : node.type === "field_access"
    ? fields(node, "object").flatMap(variable)
    : touched(node);
}

/** Whether the compiler is sure to agree that a statement's end can be reached. */
function completes(node: Node): boolean {
  if (node.type === "block") return parts(node).slice(-1).every(completes);
  if (node.type === "if_statement") return fields(node, "alternative").every(completes);
  if (node.type === "try_statement") return blocksOf(node).every(completes);
  return kindOf(node) === "simple" || node.type === "enhanced_for_statement";
}

/** The nodes of some types in a body, but not those of a function inside it. */
function ownNodes(body: Node, types: string[]): Node[] {
  let foreignUntil = 0;
  return body.descendantsOfType([...types, ...OWN_SCOPES]).filter((node) => {
    if (node.startIndex < foreignUntil) return false;
    if (OWN_SCOPES.includes(node.type)) foreignUntil = node.endIndex;
    return types.includes(node.type);
  });
}

/** The fields that a method's class declares. A lambda may stand where they cannot yet be read. */
function fieldsOf({ body, isAnonymous }: JavaSite): Node[] {
  return isAnonymous ? [] : body.parent!.parent!.namedChildren
    .filter(({ type }) => type === "field_declaration")
    .flatMap((field) => fields(field, "declarator"));
}

/** Why a function is too long for probes, if it is. */
export function whyTooLong({ body }: JavaSite): string | undefined {
  return body.descendantsOfType(";").length > MOST_STATEMENTS
    ? `with over ${MOST_STATEMENTS} statements it could outgrow the JVM's limit on a method`
    : undefined;
}

/** Nothing if the function has no statements. */
export function flowOf(site: JavaSite, text: string): Flow | undefined {
  const { body, entry, params } = site;
  if (!contentsOf(body)) return undefined;
  const textOf = (node: Node): string => text.slice(node.startIndex, node.endIndex);
  const namesOf = (declared: Node[]): string[] =>
    declared.flatMap((node) => fields(node, "name")).map(textOf).filter((name) => name !== "_");
  const hasValue = (declarator: Node): boolean => !!declarator.childForFieldName("value");
  const declarators = (node: Node): Node[] =>
    node.type === "local_variable_declaration" ? fields(node, "declarator") : [];

  const members = namesOf(fieldsOf(site)).flatMap((name) => [name, `this.${name}`]);
  // These may be without a value, or be another's, except where they have just been touched.
  const doubtful = new Set([
    ...members.filter((name) => !params.includes(name)),
    ...namesOf(ownNodes(body, ["variable_declarator"]).filter((each) => !hasValue(each))),
  ]);
  const boundBy = (node: Node): string[] =>
    node.type === "enhanced_for_statement"
      ? namesOf([node])
      : namesOf(fields(node, "init").flatMap(declarators).filter(hasValue));
  const rules: StatementRules = {
    kindOf: (node) => node.startIndex < entry ? undefined : kindOf(node),
    blocksOf,
    contentsOf,
    declares: (node) => namesOf(declarators(node)),
    binds: (statement, block) =>
      block.parent!.type === "catch_clause"
        ? namesOf(parts(block.parent!))
        : boundBy(core(statement)),
    mentions(statement): string[] {
      const node = core(statement), isLoop = LOOP.test(node.type);
      if (node.type === "do_statement") return [];
      const read = isLoop ? fields(node, "condition", "update") : [node];
      const sure = (isLoop ? fields(node, "condition") : read).flatMap(touched).map(textOf);
      const named = read.flatMap((part) => part.descendantsOfType("identifier")).map(textOf);
      return [
        ...new Set([
          ...(isLoop ? boundBy(node) : namesOf(declarators(node).filter(hasValue))),
          ...sure,
          ...named.filter((name) => !doubtful.has(name)),
        ]),
      ];
    },
    probeAt: (node) => core(node).type === "block" ? null : undefined,
  };

  const flow: Flow = { blocks: [], yields: [], guards: [], cleanups: [] };
  flow.blocks.push(blockOf(body, [...params, ...members], rules));
  let expressionUntil = 0;
  const types = ["switch_expression", "finally_clause", "local_variable_declaration"];
  for (const node of ownNodes(body, [...types, "for_statement", "enhanced_for_statement"])) {
    const { type, startIndex, endIndex } = node, parent = node.parent!;
    if (startIndex < entry) continue;
    if (type === "switch_expression") {
      if (!isExpression(node)) continue;
      expressionUntil = Math.max(expressionUntil, endIndex);
      for (const arm of armsOf(node)) {
        const { startIndex: start, endIndex: end, startPosition: { row } } = arm;
        if (arm.type === "expression_statement") flow.yields.push({ start, end, line: row + 1 });
        else flow.blocks.push(blockOf(arm, params, rules));
      }
    } else if (type === "finally_clause") {
      const block = parts(node).at(-1)!;
      if (completes(block)) {
        flow.cleanups.push({ start: block.startIndex + 1, end: block.endIndex - 1 });
      }
    } else if (startIndex >= expressionUntil && flow.guards.length < MOST_GUARDS) {
      const isLoop = LOOP.test(type), block = isLoop ? node.childForFieldName("body")! : parent;
      const isBare = isLoop && block.type === "expression_statement" && kindOf(block) === "simple";
      const locals = isLoop ? boundBy(node) : namesOf(declarators(node).filter(hasValue));
      // A case's locals are also those of the next case, so its statements cannot be enclosed.
      if (!locals.length || !(isBare || /^(block|constructor_body)$/.test(block.type))) continue;
      const start = isLoop ? block.startIndex + (isBare ? 0 : 1) : endIndex;
      flow.guards.push({ start, end: block.endIndex - 1, locals, isBare });
    }
  }
  flow.blocks.forEach(trimLocals);
  return flow;
}

function trimLocals({ statements }: Block): void {
  for (const { locals, blocks } of statements) {
    locals.splice(MOST_LOCALS);
    blocks.forEach(trimLocals);
  }
}

/** A switch is a statement if one starts with it, unless that is the result of an arm. */
function isExpression(switchNode: Node): boolean {
  let node = switchNode;
  while (node.parent!.startIndex === node.startIndex) node = node.parent!;
  const holder = node.parent!.type;
  if (/^(block|constructor_body|switch_block_statement_group|labeled_statement)$/.test(holder)) {
    return false;
  }
  return !/^(if|while|do|for|enhanced_for)_statement$/.test(holder) ||
    !blocksOf(node.parent!).some(({ id }) => id === node.id);
}
