// int add(int a, int b) { return a + b; }
//
// becomes, on the same line and with each addition in its marks,
//
// int add(int a, int b) {
//   OURO_RETURNS(int) OURO_ENTER("1x9k2m4q", "add", "sum.c", 3, "a,b", OURO_ARG(a) OURO_ARG(b))
//   return OURO_RESULT a + b OURO_END; }
import { Buffer } from "node:buffer";
import type { Chosen, Edit, Source } from "../../../instrument/language.ts";
import { statements } from "../syntax/bodies.ts";
import { includeEdit } from "./include_line.ts";
import type { FunctionSite } from "../syntax/locate.ts";
import type { Parameter } from "../syntax/parameters.ts";
import { readResultType, type ResultType } from "../syntax/result_type.ts";
import { returnEdits, watchableRuns } from "./returns.ts";
import { endOf, spell } from "../syntax/tokens.ts";
import { isMacroLike, isNumberType } from "../syntax/words.ts";

/** A C string literal of ASCII that holds `text` in UTF-8. */
function literal(text: string): string {
  const escaped = Buffer.from(text).toString("latin1").replace(
    /["\\?]|[^ -~]/g,
    (byte) =>
      byte < " " || byte > "~"
        ? `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`
        : `\\${byte}`,
  );
  return `"${escaped}"`;
}

/** The inside of a JSON string, cut to `bytes` so that the runtime's records cannot overflow. */
function forRecord(text: string, bytes: number): string {
  const json = (part: string): string => JSON.stringify(part).slice(1, -1);
  if (Buffer.byteLength(json(text)) <= bytes) return json(text);
  let kept = "";
  for (const character of text) {
    if (Buffer.byteLength(kept + json(character)) > bytes - 3) break;
    kept += json(character);
  }
  return `${kept}…`;
}

/** Whether what a function gets by reference may be another thread's until it has taken a lock. */
function takesLock({ file: { tokens }, open, close }: FunctionSite): boolean {
  return tokens.slice(open, close).some(({ text, word }) =>
    word && /(\b|_)lock|Lock|[mM]utex/.test(text)
  );
}

function argument(site: FunctionSite, parameter: Parameter, last: boolean): string {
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

function siteEdits(source: Source, { site, capture, ref }: Chosen<FunctionSite>): Edit[] {
  const { file: { tokens }, head, dialect, open, close, body } = site;
  const result = readResultType(tokens, head, open);
  const silent = result.text === "auto" && !body.returns.length;
  const declared = silent ? "OURO_RETURNS(void)" : resultDeclaration(site, result);
  const named = head.parameters.filter((parameter) => parameter.name);
  const fields = [forRecord(site.name, 600), forRecord(source.label, 1500)].map(literal);
  const where = `"${ref}", ${fields.join(", ")}, ${site.line}, ${
    literal(forRecord(`${site.params}`, 900))
  }`;
  const values = named.map((each, at) => argument(site, each, at === named.length - 1)).join(" ");
  const enter = !capture.values
    ? `OURO_ENTER_MINIMAL(${where})`
    : `${declared ?? "OURO_RETURNS_UNKNOWN"} OURO_ENTER(${where}, ${values || "OURO_NO_ARGS"})`;

  const inner = capture.values && declared && result.text !== "void"
    ? returnEdits(site, result.text)
    : [];
  // The handlers of a function-try-block are part of the call, so the whole block goes in a body.
  if (tokens[open].text === "try") {
    const entry: Edit = { at: tokens[open].at, text: `{ ${enter} OURO_TRY`, entry: capture };
    return [entry, ...inner, { at: endOf(tokens[close]), text: "OURO_CATCH }" }];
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
  if (dialect === "c" || neverThrows(site) || first === close) return [entry, ...inner];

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
  // Where edits meet, what ends does so from the inside out, and then what begins from the outside in.
  const ends = (edit: Edit): boolean => edit.text === "}";
  return [
    entry,
    ...inner.filter(ends),
    ...closing,
    ...opening,
    ...inner.filter((edit) => !ends(edit)),
  ];
}

/** The edits that wrap `chosen`. */
export function edits(source: Source, chosen: Chosen<FunctionSite>[], helper: string): Edit[] {
  const include = includeEdit(source.text, chosen.map(({ site }) => site), helper);
  return [include, ...chosen.flatMap((each) => siteEdits(source, each))];
}
