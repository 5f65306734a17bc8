import type { FunctionHead } from "./heads.ts";
import { skipAngles, skipGroup, spell, type Token } from "./tokens.ts";
import {
  ATTRIBUTES,
  BUILT_IN,
  isMacroLike,
  QUALIFIERS,
  SPECIFIERS,
  TAGS,
  TYPE_OPERATORS,
} from "./words.ts";

/** What a function's head says of its result. */
export interface ResultType {
  /** Text that names the type inside the body, if the head tells it. */
  text?: string;
  /** Macros were left out of `text`, or may be in it. */
  guessed: boolean;
  /** For a reader of the trace. */
  label: string;
}

/** A run of tokens that could be a whole type, or a qualifier or `*` beside one. */
interface Part {
  tokens: Token[];
  kind: "built-in" | "name" | "macro" | "call" | "modifier";
}

/** The index of the last token of `typename a::B<T>::c` or `decltype(x)::d`. */
function endOfName(tokens: Token[], from: number, to: number): number {
  for (let at = from; at < to; at++) {
    const { text } = tokens[at];
    if (TAGS.has(text) || text === "::" || text === "template") continue;
    if (TYPE_OPERATORS.has(text)) at = skipGroup(tokens, at + 1);
    else if (tokens[at + 1].text === "<") at = skipAngles(tokens, at + 1, to);
    const macroBefore = at === from && isMacroLike(text) &&
      tokens[at + 1].at > tokens[at].at + text.length;
    if (tokens[at + 1].text !== "::" || macroBefore) return at;
  }
  return to - 1;
}

function partsOf(tokens: Token[], from: number, to: number): Part[] {
  const parts: Part[] = [];
  for (let at = from; at < to; at++) {
    const first = at, { text, word } = tokens[at];
    const applied = word && tokens[at + 1].text === "(" && at + 1 < to && !TYPE_OPERATORS.has(text);
    let kind: Part["kind"] = "modifier";
    if (applied || text === "[") {
      at = skipGroup(tokens, at + Number(applied));
      if (!applied || ATTRIBUTES.has(text)) continue;
      kind = "call";
    } else if (SPECIFIERS.has(text) || text[0] === '"') continue;
    else if (BUILT_IN.has(text)) kind = "built-in";
    else if ((word && !QUALIFIERS.has(text)) || text === "::") {
      at = endOfName(tokens, at, to);
      kind = at === first && isMacroLike(text) ? "macro" : "name";
    }
    parts.push({ tokens: tokens.slice(first, at + 1), kind });
  }
  return parts;
}

function rangeOf(tokens: Token[], head: FunctionHead, body: number): [number, number] {
  if (head.role === "conversion") return [head.name + 1, head.open];
  if (head.arrow === undefined) return [head.start, head.qualified];
  let end = head.arrow + 1;
  while (end < body && !/^(override|final|requires|try)$/.test(tokens[end].text)) {
    end = skipGroup(tokens, end) + 1;
  }
  return [head.arrow + 1, end];
}

/** The result type of a function whose body opens at `body`. */
export function readResultType(tokens: Token[], head: FunctionHead, body: number): ResultType {
  if (head.role === "macro" && head.parameters.length) return { guessed: true, label: "" };
  if (head.role === "lambda" && !head.arrow) return { text: "auto", guessed: false, label: "auto" };
  if (head.role !== "ordinary" && head.role !== "conversion" && head.role !== "lambda") {
    return { text: "void", guessed: false, label: "void" };
  }
  const all = partsOf(tokens, ...rangeOf(tokens, head, body));
  const count = (kind: Part["kind"]): number => all.filter((part) => part.kind === kind).length;
  const plain = count("name") + Math.min(1, count("built-in"));
  const kept = all.filter(({ kind }) => kind !== "call" && (kind !== "macro" || !plain))
    .flatMap((part) => part.tokens);
  const text = spell(kept);
  const inner = all.findLast((part) => part.kind === "call")?.tokens.slice(2, -1);
  const label = head.tangled ? "pointer" : !plain && inner ? spell(inner) : text;

  const names = new Set([head.path.at(-1), ...head.parameters.map(({ name }) => name)]);
  const shadowed = head.arrow === undefined &&
    kept.some(({ text }, at) =>
      names.has(text) && !/^(::|struct|enum|union)$/.test(kept[at - 1]?.text)
    );
  const single = plain ? plain === 1 : count("macro") === 1 && !inner;
  const conditional = kept.some((token) => token.branch !== tokens[body].branch);
  const known = single && !shadowed && !conditional && !head.tangled;
  const guessed = all.some(({ kind }) => kind !== "built-in" && kind !== "modifier");
  return { text: known ? text : undefined, guessed, label };
}
