import type { Site, Source } from "../../../instrument/language.ts";
import { statementLines } from "../../../instrument/statements.ts";
import { type Body, readBody } from "./bodies.ts";
import { type FunctionHead, type Head, readHead } from "./heads.ts";
import { lambdasIn } from "./lambdas.ts";
import { declaresTest } from "./macro_heads.ts";
import { hasAddress, readOldStyleParameters, UNSEEN_PARAMETERS } from "./parameters.ts";
import { reasonToSkip } from "./skips.ts";
import { type Flow, readFlow } from "./statements.ts";
import { endOf, lex, type Lexed, skipGroup, type Token } from "./tokens.ts";
import { ACCESS } from "./words.ts";

/** `header` is a `.h` that looks like C, and so may be read as either language. */
export type Dialect = "c" | "header" | "cpp";

/** A function's place among the tokens of its file. */
export interface Definition {
  file: Lexed;
  dialect: Dialect;
  head: FunctionHead;
  /** The body's brace, or the `try` of a function-try-block. */
  open: number;
  /** The body's last brace; -1 if it is never closed. */
  close: number;
  body: Body;
}

/** A C or C++ function. */
export interface FunctionSite extends Site, Definition {
  /** Its statements, where they are sure and the plan is disposable. */
  flow?: Flow;
}

interface Scope {
  from: number;
  to: number;
  /** Names of the namespaces, classes and functions round it. */
  path: string[];
  /** For a class: its name, and the path of the namespace that its friends belong to. */
  owner?: { name?: string; outside: string[] };
}

/** The flags of a function's lines must fit those that the runtime keeps for unrecorded calls. */
const MOST_LINES = 20_000;

function showsCpp(tokens: Token[], at: number): boolean {
  const { text, branch } = tokens[at], next = tokens[at + 1];
  if (branch.cplusplus || !next) return false;
  if (text === "template" || text.endsWith("_cast")) return next.text === "<";
  if (text === "class" || text === "using") return next.word;
  if (text === "namespace") return next.word || next.text === "{";
  return (text === "::" && next.word && tokens[at - 2]?.text !== "[" && tokens[at - 1]?.word) ||
    (ACCESS.test(text) && next.text === ":" && /^[;{}]$/.test(tokens[at - 1]?.text));
}

/** Which language a source is in. A `.h` is C++ if it has C++ outside `#ifdef __cplusplus`. */
export function dialectOf({ extension, path }: Source, { tokens }: Lexed): Dialect {
  if (extension === ".c") return path?.endsWith(".C") ? "cpp" : "c";
  return extension !== ".h" || tokens.some((_, at) => showsCpp(tokens, at)) ? "cpp" : "header";
}

/** The closing parenthesis of `f(a, b) int a` in the tokens from `from` up to `to`. */
function oldStyleEnd(tokens: Token[], from: number, to: number): number | undefined {
  for (let at = from + 1; at < to; at = skipGroup(tokens, at) + 1) {
    const close = tokens[at].partner;
    if (tokens[at].text !== "(" || close < at + 2 || !tokens[close + 1].word) continue;
    const names = tokens.slice(at + 1, close);
    const listed = names.every((token, place) => place % 2 ? token.text === "," : token.word);
    const declared = tokens.slice(close + 1, to).some((token) =>
      names.some((name) => name.word && name.text === token.text)
    );
    if (listed && declared) return close;
  }
}

function siteOf(
  file: Lexed,
  dialect: Dialect,
  head: FunctionHead,
  brace: number,
  scope: Scope,
): FunctionSite {
  const { tokens } = file;
  const tries = tokens[brace - 1].text === "try" && head.role !== "constructor" &&
    head.role !== "destructor";
  const open = tries ? brace - 1 : brace;
  let close = tokens[brace].partner;
  while (tries && close > 0 && tokens[close + 1]?.text === "catch") {
    close = tokens[skipGroup(tokens, close + 2) + 1]?.partner ?? -1;
  }
  const befriended = tokens.slice(head.start, head.name).some(({ text }) => text === "friend");
  const owner = befriended ? undefined : scope.owner;
  const name = [...(befriended && scope.owner?.outside) || scope.path, ...head.path].join("::");
  const cpp = !!scope.owner || tokens[brace].branch.cplusplus ||
    tokens.slice(head.start, brace).some(({ text }) => text === "&");
  const definition: Definition = {
    file,
    dialect: dialect === "header" && cpp ? "cpp" : dialect,
    head,
    open,
    close,
    body: readBody(tokens, open + 1, close),
  };
  if (head.role === "macro" && !declaresTest(definition)) head.parameters = [UNSEEN_PARAMETERS];
  const isMethod = owner || head.path.length > 1;
  return named(
    definition,
    name,
    head.role === "constructor" ? "constructor" : isMethod ? "method" : "function",
  );
}

function named(definition: Definition, name: string, kind: Site["kind"]): FunctionSite {
  const { file: { tokens }, head, open, close } = definition;
  const params = head.parameters.filter((parameter) => parameter.name).map((
    { name, pack },
    at,
    all,
  ) => (name === "..." || pack) && at === all.length - 1 ? `*${name}` : name!);
  return {
    ...definition,
    name,
    kind,
    line: tokens[head.name].line,
    params,
    scope: [tokens[open].at, endOf(tokens[Math.max(open, close)])],
    skip: reasonToSkip(definition, name),
  };
}

function innerScope(
  tokens: Token[],
  head: Head & { path: string[] },
  open: number,
  outer: Scope,
): Scope {
  const path = [...outer.path, ...head.path];
  const owner = { name: head.path.at(-1), outside: outer.owner?.outside ?? outer.path };
  return {
    from: open + 1,
    to: skipGroup(tokens, open),
    path,
    owner: head.kind === "class" ? owner : undefined,
  };
}

/** The functions that stand directly in a scope. Scopes within it are added to `waiting`. */
function sitesIn(file: Lexed, dialect: Dialect, scope: Scope, waiting: Scope[]): FunctionSite[] {
  const { tokens } = file, sites: FunctionSite[] = [];
  const setting = { cpp: dialect !== "c", owner: scope.owner?.name };
  let start = scope.from, oldStyle: [from: number, to: number] | undefined;
  for (let at = scope.from; at < scope.to; at = skipGroup(tokens, at) + 1) {
    const { text } = tokens[at];
    if (text === ";" && dialect !== "cpp") {
      const end = oldStyleEnd(tokens, start, at);
      if (end) oldStyle = [start, end + 1];
    }
    if (text === ";" || text === "}" || (text === ":" && ACCESS.test(tokens[at - 1]?.text))) {
      start = at + 1;
    }
    if (text !== "{") continue;

    const old = start === at ? oldStyle : undefined;
    const head = readHead(tokens, ...old ?? [start, at], { ...setting, oldStyle: !!old });
    if (head.kind === "expression") continue;
    start = skipGroup(tokens, at) + 1;
    oldStyle = undefined;
    if (head.kind === "namespace" || head.kind === "class") {
      waiting.push(innerScope(tokens, head, at, scope));
    }
    if (head.kind !== "function" || (head.role === "macro" && tokens[start]?.text === ";")) {
      continue;
    }
    if (old) head.parameters = readOldStyleParameters(tokens, head.open, at);
    const site = siteOf(file, dialect, head, at, scope);
    sites.push(site);
    for (const nested of site.dialect === "cpp" ? site.body.nested : []) {
      const local = readHead(tokens, nested.start, nested.open, { cpp: true });
      if (local.kind !== "class") continue;
      waiting.push(innerScope(tokens, local, nested.open, { ...scope, path: [site.name] }));
    }
  }
  return sites;
}

/** Adds what only `run` needs: the lambdas, and each function's statements. */
function deepen(sites: FunctionSite[]): void {
  const bodies = new Map(sites.map(({ open, close }) => [open, Math.max(open, close)]));
  for (const site of sites) {
    const { file: { tokens }, head, dialect, close, line, skip } = site;
    if (skip) continue;
    for (const lambda of dialect === "cpp" ? lambdasIn(site, bodies) : []) {
      const made = named(lambda, `${site.name}::${lambda.head.path[0]}`, "function");
      sites.push({ ...made, skip: lambda.skip ?? made.skip, isAnonymous: true });
    }
    const parameters = head.parameters.filter((each) => hasAddress(site, each))
      .map(({ name, type }) => ({
        name: name!,
        type,
        form: "plain" as const,
        isInitialised: true,
      }));
    const isShort = tokens[close].line - line < MOST_LINES;
    const flow = isShort ? readFlow(site, parameters) : `it has over ${MOST_LINES} lines`;
    if (typeof flow === "string") site.whyNoLines = flow;
    else site.flow = flow;
    site.statementLines = site.flow ? statementLines(site.flow.body) : [];
  }
}

/** Every function with a body, in source order. In place, a lambda is part of the function round it. */
export function locate(source: Source): FunctionSite[] {
  const file = lex(source.text), dialect = dialectOf(source, file);
  const waiting: Scope[] = [{ from: 0, to: file.tokens.length, path: [] }];
  const found: FunctionSite[][] = [];
  for (const scope of waiting) found.push(sitesIn(file, dialect, scope, waiting));
  const sites = found.flat();
  if (source.plan.disposable) deepen(sites);
  return sites.sort((a, b) => a.open - b.open);
}
