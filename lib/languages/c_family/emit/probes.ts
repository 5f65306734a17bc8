// What `run` adds to a wrapped function: its receiver, objects by content, lines and watches.
import { type Capture, hasProbes } from "../../../instrument/capture.ts";
import type { Edit } from "../../../instrument/language.ts";
import { probeEdits } from "../../../instrument/probes.ts";
import type { Declarator } from "../syntax/declarations.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import { declaresTest } from "../syntax/macro_heads.ts";
import { hasAddress, type Parameter } from "../syntax/parameters.ts";
import { endOf } from "../syntax/tokens.ts";
import type { Types } from "../syntax/types.ts";
import { allocates, isFreedIn, isOutput } from "../syntax/uses.ts";
import { isMacroLike, isNumberType, SPECIFIERS } from "../syntax/words.ts";
import { methodMacros } from "./layouts.ts";
import { forRecord, literal } from "./literals.ts";

function isFreed({ file, open, close }: FunctionSite, name: string): boolean {
  return isFreedIn(file.tokens, open, close, name);
}

/** The argument for a parameter whose content is to be shown; nothing if it has no address. */
export function objectArgument(site: FunctionSite, parameter: Parameter): string | undefined {
  if (!hasAddress(site, parameter)) return undefined;
  const flags = isFreed(site, parameter.name!)
    ? "OURO_FREED"
    : isOutput(site, parameter)
    ? "OURO_OUTPUT"
    : 0;
  const { name, type } = parameter, about = `${name}, ${literal(type)}, ${flags}`;
  const as = /[*[]/.test(type)
    ? "ouro_address"
    : isNumberType(type) && !/float|double|128|Complex/.test(type) && "ouro_u64";
  return as && site.dialect !== "cpp" ? `OURO_COPIED(${about}, ${as})` : `OURO_OBJECT(${about})`;
}

/** The argument that stands for `this`, where the function has one or a header may say so. */
export function receiverArgument(site: FunctionSite, { methods }: Types): string {
  const { file: { tokens }, head, open, kind } = site;
  const before = tokens.slice(head.start, head.qualified).map(({ text }) => text);
  const after = tokens.slice(tokens[head.open].partner + 1, head.arrow ?? head.colon ?? open).map((
    { text },
  ) => text);
  const isExplicit = tokens[head.open + 1].text === "this";
  if (
    kind === "function" || head.role === "macro" || isExplicit ||
    /^operator (new|delete)/.test(head.path.at(-1)!)
  ) return "";
  const flags = head.role === "destructor" || isFreed(site, "this") ? "OURO_FREED" : 0;
  const isSpecial = head.role !== "ordinary" &&
    before.every((word) => SPECIFIERS.has(word) || isMacroLike(word));
  const isEvident = isSpecial || before.includes("virtual") ||
    after.some((word) => /^(const|override|final|&&?)$/.test(word));
  const mayBeStatic = before.some((word) => word === "static" || isMacroLike(word));
  const key = head.path.slice(-2).join("::");
  const hasThis = isEvident || (head.path.length === 1 ? !mayBeStatic : methods.get(key));
  if (hasThis === undefined) return `OURO_THIS_IF(${methodMacros(key).join(", ")}, ${flags})`;
  return hasThis ? `OURO_THIS(${flags})` : "";
}

/** The hex digits that follow the reference: the traits of runtimes/c/run.h, and the number of lines. */
export function probeDigits(site: FunctionSite, capture: Capture): string {
  if (!hasProbes(capture)) return "";
  const { file: { tokens }, head, close, line, flow } = site;
  const frees = head.role === "destructor" ||
    ["this", ...site.params].some((name) => isFreed(site, name));
  const traits = [
    capture.state,
    capture.flow === "lines" && flow,
    capture.watch.length,
    head.role === "macro" && declaresTest(site),
    head.role === "constructor",
    frees,
    allocates(site),
  ].reduce((bits: number, holds, at) => holds ? bits | 1 << at : bits, 0);
  const span = flow ? tokens[close].line - line + 1 : 0;
  return traits.toString(16).padStart(3, "0") + span.toString(16).padStart(5, "0");
}

/** The statements that record the watches. C learns a pointer's type from a parameter that shares it. */
export function watchStatements(site: FunctionSite, { watch }: Capture): string {
  const alike = site.head.parameters.filter((each) =>
    site.dialect !== "cpp" && hasAddress(site, each)
  )
    .map(({ name, type }) => `OURO_LIKE(${name}, ${literal(type)}) `).join("");
  return watch.map((each) => `OURO_WATCH(${literal(forRecord(each, 300))}, ${alike}"?", ${each})`)
    .join(" ");
}

function localProbe({ name, type, form }: Declarator): string {
  return `OURO_LOCAL("${name}", OURO_${form === "array" ? "ITEMS" : "VARIABLE"}(${name}, ${
    literal(type)
  }))`;
}

/** The probes of a function's statements. */
export function flowEdits({ flow, line: first }: FunctionSite, capture: Capture): Edit[] {
  if (!flow || capture.flow === "none") return [];
  const hasSteps = capture.flow === "lines";
  const flag = (line: number, kind: number = 0): number => 3 * (line - first) + kind;
  const probes = probeEdits(flow.body, capture, {
    step: (line) => `OURO_${hasSteps ? "STEP" : "AT"}(${line}, ${flag(line)}) `,
    branch: (line, taken) =>
      `OURO_${hasSteps ? `BRANCH(${+taken}, ` : "FLAG("}${flag(line, taken ? 1 : 2)}) `,
    values: (keys) => `${keys.map((key) => localProbe(flow.locals.get(key)!)).join(" ")} `,
    open: { head: (probes) => `OURO_FIRST(${probes})`, negation: ["(", ") ? 0 : 1"] },
  });
  return [...probes, ...flow.rounds.map(({ at, line }) => ({ at, text: `OURO_LINE(${line}),` }))];
}

/** C has nothing that runs in a function's scope as it leaves, so each way out records the watches. */
export function leavingEdits(
  { file: { tokens }, open, close }: FunctionSite,
  watches: string,
): Edit[] {
  const edits = tokens.slice(open, close).flatMap((token, place): Edit[] => {
    const next = tokens[open + place + 1];
    if (token.text !== "return" || next.text !== ";") return [];
    return [{ at: token.at, text: `{ OURO_LEAVING(${watches})` }, { at: endOf(next), text: "}" }];
  });
  return [...edits, { at: tokens[close].at, text: `OURO_LEAVING(${watches})` }];
}
