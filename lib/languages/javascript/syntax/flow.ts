// A function's statements, and where its locals are bound, as plain data. The shared kit reads
// locals after every statement, which TypeScript rejects after a call that never returns.
import type { Node } from "web-tree-sitter";
import { directives, endOfCode, firstPart, parts } from "./nodes.ts";
import { boundNames } from "./parameters.ts";

export type Range = [start: number, end: number];

/** Statements that run one after another. */
export interface Block {
  /** Inside its braces, if it has any. */
  range: Range;
  isBare: boolean;
  statements: Statement[];
}

export interface Statement {
  range: Range;
  line: number;
  kind: "branch" | "loop" | "super" | "other";
  /** The locals that have been bound since they were last read. */
  before: string[];
  /** The same, for the last statement of a block. */
  after: string[];
  /** Of a `branch`: the block for true, then any for false. */
  blocks: Block[];
  /** Each `a ? b : c` in it. */
  choices: { line: number; arms: Range[] }[];
  /** What a loop evaluates again after each round, if that makes a call. */
  repeated: Range[];
}

/** What is needed of a function to follow it. */
export interface Followed {
  body: Node;
  /** What its parameters bind. */
  variables: string[];
  /** Its own assignments and conditional expressions, in order. */
  effects: Node[];
  /** Names that functions inside it assign. */
  assignedInside: Set<string>;
}

/** The node types of `effects`. */
export const EFFECTS = [
  "assignment_expression",
  "augmented_assignment_expression",
  "update_expression",
  "ternary_expression",
];
const LOOPS = /^(for|for_in|while|do)_statement$/;
const DECLARES = /^(lexical|variable)_declaration$/;
/** Statements that do something where they stand. */
const RUNS = /^(?!empty_).*_statement$|^(lexical|variable|class|using)_declaration$/;
/** With one of these as an operand, TypeScript would find an added `else` unreachable. */
const CONSTANT = /[(!&|]\s*(true|false)\s*[)&|]/;
/** A comma would hide from TypeScript that a function in an arm takes its types from outside. */
const HOLDS_FUNCTION = /=>|\bfunction\b|\)\s*\{/;
const MAX_SHARED_LOCALS = 10;

const lineOf = (node: Node): number => node.startPosition.row + 1;
const rangeOf = (node: Node): Range => [node.startIndex, endOfCode(node)];
const field = (node: Node, name: string): Node | null => node.childForFieldName(name);
const isEmptyArray = (node: Node | null): boolean => node?.type === "array" && !firstPart(node);

/** The variables that an effect assigns. */
export function assignedBy(effect: Node): string[] {
  const target = field(effect, effect.type === "update_expression" ? "argument" : "left");
  return target && /^identifier$|_pattern$/.test(target.type) ? boundNames(target) : [];
}

function isStatement(node: Node): boolean {
  const { type } = node;
  // A `var` without a value may stand where nothing runs.
  if (type === "variable_declaration") return parts(node).some((one) => field(one, "value"));
  return RUNS.test(type) || type === "statement_block";
}

function leftmostOperand(test: Node): Node {
  const isLogical = /^(&&|\|\||\?\?)$/.test(field(test, "operator")?.type ?? "");
  const passesOn = isLogical || /^(parenthesized_expression|expression_statement)$/.test(test.type);
  return passesOn ? leftmostOperand(firstPart(test)!) : test;
}

class Walk {
  #nextEffect = 0;
  /** How many declarations of each name are in scope. */
  readonly #visible = new Map<string, number>();
  /** TypeScript lets an array that has no type yet be read only once it has an item. */
  readonly #untypedArrays = new Set<string>();
  readonly #givenEmptyArray: Set<string>;
  /** Locals that an inner function assigns, so that any statement may change them. */
  readonly #shared: string[] = [];

  constructor(readonly fn: Followed, readonly typed: boolean) {
    const emptying = typed ? fn.effects.filter((one) => isEmptyArray(field(one, "right"))) : [];
    this.#givenEmptyArray = new Set(emptying.flatMap(assignedBy));
    this.#declare(fn.variables);
  }

  #declare(names: string[], change: number = 1): string[] {
    for (const name of names) {
      this.#visible.set(name, (this.#visible.get(name) ?? 0) + change);
      const isShared = this.fn.assignedInside.has(name) && !this.#shared.includes(name);
      if (isShared && this.#shared.length < MAX_SHARED_LOCALS) this.#shared.push(name);
    }
    return names;
  }

  #readable(names: string[]): string[] {
    return [...new Set(names)]
      .filter((name) => this.#visible.get(name) && !this.#untypedArrays.has(name));
  }

  #effectsBefore(offset: number): Node[] {
    const { effects } = this.fn, first = this.#nextEffect;
    while (effects[this.#nextEffect]?.startIndex < offset) this.#nextEffect++;
    return effects.slice(first, this.#nextEffect);
  }

  /** Brings a declaration's names into scope; those of `let` and `const` go in `scope` too. */
  #enter(declaration: Node, scope: string[]): string[] {
    return parts(declaration).flatMap((declarator) => {
      const names = this.#declare(boundNames(field(declarator, "name")!));
      if (declaration.type === "lexical_declaration") scope.push(...names);
      const value = field(declarator, "value");
      const evolves = isEmptyArray(value) || this.#givenEmptyArray.has(names[0]);
      if (this.typed && evolves && !field(declarator, "type")) this.#untypedArrays.add(names[0]);
      return value ? names : [];
    });
  }

  #choices(effects: Node[]): Statement["choices"] {
    return effects.filter((node) =>
      node.type === "ternary_expression" && !(this.typed && HOLDS_FUNCTION.test(node.text))
    ).map((node) => ({
      line: lineOf(node),
      arms: [rangeOf(field(node, "consequence")!), rangeOf(field(node, "alternative")!)],
    }));
  }

  /** A statement with no blocks, or the expression that is an arrow's body. */
  plain(node: Node, before: string[]): Statement {
    const effects = this.#effectsBefore(node.endIndex);
    const lists = { before, after: effects.flatMap(assignedBy), blocks: [], repeated: [] };
    const place = { range: rangeOf(node), line: lineOf(node) };
    return { ...place, kind: "other", ...lists, choices: this.#choices(effects) };
  }

  #block(node: Node, bound: string[], hidden: string[]): Block {
    const isBare = node.type !== "statement_block", [start, end] = rangeOf(node);
    const statements = this.statements(isBare ? [node] : parts(node), bound, hidden);
    return { range: isBare ? [start, end] : [start + 1, end - 1], isBare, statements };
  }

  /** The blocks of a statement; `bound` by its header. */
  #blocks(node: Node, bound: string[], hidden: string[]): Block[] {
    const body = field(node, "body");
    if (LOOPS.test(node.type)) return [this.#block(body!, bound, hidden)];
    if (node.type === "statement_block") return [this.#block(node, [], hidden)];
    if (node.type === "if_statement") {
      const otherwise = field(node, "alternative");
      return [field(node, "consequence")!, ...otherwise ? [firstPart(otherwise)!] : []]
        .map((block) => this.#block(block, bound, hidden));
    }
    if (node.type === "switch_statement") {
      return parts(body!).map((label) => {
        const statements = this.statements(label.childrenForFieldName("body"), bound, hidden);
        return { range: rangeOf(label), isBare: false, statements };
      });
    }
    return parts(node).map((clause) => {
      const caught = field(clause, "parameter"), names = caught ? boundNames(caught) : [];
      const block = this.#block(field(clause, "body") ?? clause, this.#declare(names), hidden);
      hidden.push(...this.#declare(names, -1));
      return block;
    });
  }

  #compound(node: Node, labelled: Node, before: string[]): Statement {
    const { type } = node, isLoop = LOOPS.test(type), scope: string[] = [], hidden: string[] = [];
    const body = field(node, "body") ?? field(node, "consequence") ?? node;
    const bound = this.#effectsBefore(body.startIndex).flatMap(assignedBy);
    const start = field(node, "initializer"), each = field(node, "left");
    if (start && DECLARES.test(start.type)) bound.push(...this.#enter(start, scope));
    if (each) {
      const names = boundNames(each), declaredBy = field(node, "kind")?.type;
      bound.push(...declaredBy ? this.#declare(names) : names);
      if (declaredBy && declaredBy !== "var") scope.push(...names);
    }
    const blocks = this.#blocks(node, bound, hidden);
    this.#declare(scope, -1);
    const condition = field(node, "condition");
    const repeated = [condition, field(node, "increment")]
      .flatMap((test) =>
        isLoop && test && /[\w\]]\(/.test(test.text) ? [leftmostOperand(test)] : []
      );
    const branches = type === "if_statement" && !(this.typed && CONSTANT.test(condition!.text));
    return {
      range: rangeOf(labelled),
      line: lineOf(node),
      kind: isLoop ? "loop" : branches ? "branch" : "other",
      before,
      // A name that a block hid means the outer variable again.
      after: [...bound, ...hidden, ...this.#effectsBefore(node.endIndex).flatMap(assignedBy)],
      blocks,
      choices: [],
      repeated: repeated.map(rangeOf),
    };
  }

  /** `bound` is read first, and the names that the statements declare are added to `hidden`. */
  statements(nodes: Node[], bound: string[], hidden: string[]): Statement[] {
    const scope: string[] = [], statements: Statement[] = [];
    let pending = this.#readable(bound), goesOn = false;
    for (const labelled of nodes.filter(isStatement)) {
      let node = labelled;
      while (node.type === "labeled_statement") node = field(node, "body")!;
      const { type } = node, value = type === "expression_statement" ? firstPart(node) : undefined;
      const hasBlocks = LOOPS.test(type) ||
        /^(if|switch|try)_statement$|^statement_block$/.test(type);
      const statement = hasBlocks
        ? this.#compound(node, labelled, pending)
        : this.plain(labelled, pending);
      const declared = DECLARES.test(type) ? this.#enter(node, scope) : [];
      const callee = value?.type === "call_expression" ? field(value, "function")!.text : "";
      const filled = /^([\w$]+)\.(push|unshift)$/.exec(callee)?.[1] ?? "";
      const isFilled = this.#untypedArrays.has(filled) && !!this.#visible.get(filled);
      pending = this.#readable([...declared, ...statement.after.splice(0), ...this.#shared]);
      if (isFilled) pending.push(filled);
      if (callee === "super") statement.kind = "super";
      goesOn = isFilled || type === "variable_declaration" || EFFECTS.includes(value?.type ?? "");
      statements.push(statement);
    }
    if (goesOn) statements.at(-1)!.after = pending;
    hidden.push(...this.#declare(scope, -1));
    return statements;
  }
}

/** The statements of a function. An arrow without braces has one. */
export function flowOf(fn: Followed, typed: boolean): Statement[] {
  const { body } = fn, walk = new Walk(fn, typed);
  if (body.type !== "statement_block") return [{ ...walk.plain(body, []), after: [] }];
  return walk.statements(parts(body).slice(directives(body).length), [], []);
}

/** Each statement, and those inside it. */
export function everyStatement(statements: Statement[], found: Statement[] = []): Statement[] {
  for (const statement of statements) {
    found.push(statement);
    for (const block of statement.blocks) everyStatement(block.statements, found);
  }
  return found;
}
