// int add(int a, int b) { return a + b; }
//
// becomes, on the same line and with each addition in its marks,
//
// int add(int a, int b) {
//   OURO_RETURNS(int) OURO_ENTER("1x9k2m4q", "add", "sum.c", 3, "a,b", OURO_ARG(a) OURO_ARG(b))
//   return OURO_RESULT a + b OURO_END; }
import { hasProbes } from "../../../instrument/capture.ts";
import type { Chosen, Edit, Source } from "../../../instrument/language.ts";
import { shortHash } from "../../../instrument/text.ts";
import { statements } from "../syntax/bodies.ts";
import { dialectOf, type FunctionSite } from "../syntax/locate.ts";
import type { Parameter } from "../syntax/parameters.ts";
import { readResultType, type ResultType } from "../syntax/result_type.ts";
import { endOf, lex, type Lexed, spell } from "../syntax/tokens.ts";
import { readTypes, type Types } from "../syntax/types.ts";
import { isMacroLike, isNumberType } from "../syntax/words.ts";
import { includeEdit } from "./include_line.ts";
import { layoutEdits } from "./layouts.ts";
import { forRecord, literal } from "./literals.ts";
import {
  flowEdits,
  leavingEdits,
  objectArgument,
  probeDigits,
  receiverArgument,
  watchStatements,
} from "./probes.ts";
import { returnEdits, watchableRuns } from "./returns.ts";
import { RUNNERS_HELPER } from "./runtime.ts";

const DECLARES_TEST = /^((TYPED_)?TEST(_[FP])?|(TEMPLATE_)?TEST_CASE(_METHOD)?|SCENARIO)$/;

/** Whether what a function gets by reference may be another thread's until it has taken a lock. */
function takesLock({ file: { tokens }, open, close }: FunctionSite): boolean {
  return tokens.slice(open, close).some(({ text, word }) =>
    word && /(\b|_)lock|Lock|[mM]utex/.test(text)
  );
}

function argument(
  site: FunctionSite,
  parameter: Parameter,
  last: boolean,
  hasState: boolean,
): string {
  const { file: { tokens }, head, dialect, open } = site, { name, type, pack, hidden } = parameter;
  // A constructor's body begins after its initialisers, which may have emptied the argument.
  const initialisers = head.colon === undefined ? "" : spell(tokens.slice(head.colon, open));
  const moved = [...initialisers.matchAll(/(?:move|forward|exchange)\b[^()]*\( ?([^(), .]+)/gi)]
    .some((match) => match[1] === name) && !isNumberType(type);
  if (hidden || moved || (pack && !last)) return "OURO_UNREAD";
  if (pack) return `OURO_PACK(${name})`;
  if (head.role === "constructor" && type.endsWith("&") && !/\bconst\b/.test(type)) {
    return `OURO_UNBUILT(${name})`;
  }
  if (type.endsWith("&") && takesLock(site)) return `OURO_GUARDED(${name})`;
  const object = hasState && objectArgument(site, parameter);
  if (object) return object;
  const evident = dialect === "cpp" || (isNumberType(type) && !/__int128|_Complex/.test(type)) ||
    /^(const )?char ?\*$/.test(type);
  return evident ? `OURO_ARG(${name})` : `OURO_TYPED(${name}, ${literal(type)})`;
}

/** Declares the result type; nothing if it cannot be named. */
function resultDeclaration(site: FunctionSite, result: ResultType): string | undefined {
  const { file: { tokens }, head, dialect } = site, name = head.path.at(-1)!;
  const named = head.parameters.filter((parameter) => parameter.name !== "...");
  const callable = dialect !== "cpp" && head.role !== "macro" &&
    !(isMacroLike(name) && result.text) &&
    named.every((each) => each.name && each.name !== name && !each.hidden && !each.besideMacro);
  if (callable && (result.guessed || !result.text) && result.text !== "void") {
    const call = `${spell(tokens.slice(head.name, head.open))}(${
      named.map((each) => each.name).join(", ")
    })`;
    return `OURO_RETURNS_AS(${call}, ${literal(result.label)})`;
  }
  if (!result.text) return undefined;
  if (!/\bauto\b/.test(result.text)) return `OURO_RETURNS(${result.text})`;
  return /&|decltype/.test(result.text) ? undefined : "OURO_RETURNS_AUTO";
}

function neverThrows({ file: { tokens }, head, open }: FunctionSite): boolean {
  const trailing = spell(tokens.slice(tokens[head.open].partner + 1, head.colon ?? open));
  if (/noexcept ?\( ?false/.test(trailing)) return false;
  return head.role === "destructor" || /(noexcept|nothrow)\b(?! ?\()|throw ?\( ?\)/i.test(trailing);
}

function siteEdits(
  source: Source,
  { site, capture, ref }: Chosen<FunctionSite>,
  types: Types,
): Edit[] {
  const { file: { tokens }, head, dialect, open, close, body } = site;
  const result = readResultType(tokens, head, open);
  const silent = result.text === "auto" && !body.returns.length;
  const declared = silent ? "OURO_RETURNS(void)" : resultDeclaration(site, result);
  const named = head.parameters.filter((parameter) => parameter.name);
  const fields = [forRecord(site.name, 600), forRecord(source.label, 1500)].map(literal);
  const where = `"${ref}${probeDigits(site, capture)}", ${fields.join(", ")}, ${site.line}, ${
    literal(forRecord(`${site.params}`, 900))
  }`;
  const values = [
    capture.state ? receiverArgument(site, types) : "",
    ...named.map((each, at) => argument(site, each, at === named.length - 1, capture.state)),
  ].filter(Boolean).join(" ");
  const watches = watchStatements(site, capture), isProbed = hasProbes(capture);
  const specifiers = spell(tokens.slice(head.start, head.name));
  const unit = /inline/i.test(specifiers) && !/\bstatic\b/.test(specifiers) ? "any" : "own";
  const enter = [
    isProbed && `OURO_PROBED${capture.flow === "lines" ? " OURO_STEPPED" : ""}`,
    capture.values && source.plan.disposable && dialect !== "cpp" && `OURO_UNIT(${unit})`,
    capture.values && (declared ?? "OURO_RETURNS_UNKNOWN"),
    capture.values
      ? `OURO_ENTER(${where}, ${values || "OURO_NO_ARGS"})`
      : `OURO_ENTER_MINIMAL(${where})`,
    watches && `OURO_WATCHED(${watches})`,
  ].filter(Boolean).join(" ");

  const inner = capture.values && declared && result.text !== "void"
    ? returnEdits(site, result.text, watches)
    : [];
  if (watches && dialect !== "cpp") inner.push(...leavingEdits(site, watches));
  const probes = flowEdits(site, capture),
    loud = isProbed ? [{ at: tokens[close].at, text: "OURO_LOUD" }] : [];
  // Where edits meet, what ends does so from the inside out, and then what begins from the outside in.
  const ordered = (entry: Edit, closing: Edit[] = [], opening: Edit[] = []): Edit[] => [
    entry,
    ...inner.filter(({ text }) => text === "}"),
    ...probes,
    ...closing,
    ...opening,
    ...inner.filter(({ text }) => text !== "}"),
    ...loud,
  ];
  // The handlers of a function-try-block are part of the call, so the whole block goes in a body.
  if (tokens[open].text === "try") {
    const entry: Edit = { at: tokens[open].at, text: `{ ${enter} OURO_TRY`, entry: capture };
    return ordered(entry, [{ at: endOf(tokens[close]), text: "OURO_CATCH }" }]);
  }
  let first = open + 1;
  while (tokens[first].text === "__label__" && tokens[first].branch === tokens[open].branch) {
    first = (statements(tokens, first, close)[0]?.[1] ?? first) + 1;
  }
  const entry: Edit = { at: endOf(tokens[first - 1]), text: enter, entry: capture };
  const fallsOffMain = site.name === "main" && result.text === "int" && capture.values &&
    !body.returns.some(([keyword, end]) =>
      end === close - 1 && /^[;{}]$/.test(tokens[keyword - 1].text)
    );
  if (fallsOffMain) inner.push({ at: tokens[close].at, text: "OURO_NOTE(0)" });
  if (dialect === "c" || neverThrows(site) || first === close) return ordered(entry);

  const opening: Edit[] = [], closing: Edit[] = [];
  for (const [from, to] of watchableRuns(site, first, result.text)) {
    if (from === first) entry.text += " OURO_TRY";
    else opening.push({ at: tokens[from].at, text: "OURO_TRY" });
    closing.push(
      to === close - 1
        ? { at: tokens[close].at, text: "OURO_CATCH" }
        : { at: endOf(tokens[to]), text: "OURO_CATCH OURO_SETTLE" },
    );
  }
  return ordered(entry, closing, opening);
}

/** A file of tests ends by telling its runner of us. Catch2 2 declares listeners only if asked at the top. */
function runnerEdits({ text, label, extension }: Source, { tokens }: Lexed): Edit[] {
  const macros = tokens.filter((token, at) =>
    DECLARES_TEST.test(token.text) && tokens[at + 1]?.text === "("
  );
  if (!macros.length || /^\.(c$|h)/.test(extension)) return [];
  const listen = `\n#include "${RUNNERS_HELPER}"\nOURO_QUIET OURO_LISTEN(t${shortHash(label, 8)}, ${
    literal(label)
  }) OURO_LOUD\n`;
  const name = "CATCH_CONFIG_EXTERNAL_INTERFACES";
  const ask = `#ifndef ${name}\n#define ${name}\n#ifdef ${name}\n#endif\n#endif\n#line 1\n`;
  const isCatch = macros.some((macro) => /CASE|SCENARIO/.test(macro.text));
  return [...isCatch ? [{ at: 0, text: ask }] : [], { at: text.length, text: listen }];
}

/** The edits that wrap `chosen`, and under `run` those that describe the file's types. */
export function edits(source: Source, chosen: Chosen<FunctionSite>[], helper: string): Edit[] {
  const file = chosen[0]?.site.file ?? lex(source.text), { tokens } = file;
  const dialect = chosen[0]?.site.dialect ?? dialectOf(source, file);
  // Where every function has lost its probes, what describes the types may be at fault.
  const isProbed = source.plan.disposable &&
    (!chosen.length || chosen.some(({ capture }) => hasProbes(capture)));
  const types = isProbed
    ? readTypes(file, dialectOf(source, file))
    : { described: [], methods: new Map() };
  const added = isProbed ? [...layoutEdits(source, file, types), ...runnerEdits(source, file)] : [];
  if (!chosen.length && !added.length) return [];
  const users = [
    ...chosen.flatMap(({ site }) => [tokens[site.head.start].at, tokens[site.open].at]),
    ...types.described.map(({ at }) => at - 1),
  ].sort((a, b) => a - b);
  const include = includeEdit(source.text, file, dialect, [
    users[0] ?? tokens[0].at,
    users.at(-1) ?? tokens.at(-1)!.at,
  ], helper);
  return [
    ...added.filter(({ at }) => !at),
    include,
    ...added.filter(({ at }) => at),
    ...chosen.flatMap((each) => siteEdits(source, each, types)),
  ];
}
