// The lambdas inside functions, each named by where it stands.
import { readBody } from "./bodies.ts";
import type { FunctionHead } from "./heads.ts";
import type { Definition, FunctionSite } from "./locate.ts";
import { readParameters } from "./parameters.ts";
import { skipAngles, skipGroup, type Token } from "./tokens.ts";
import { isMacroLike } from "./words.ts";

/** A lambda, with its own name as its head's path. */
export interface Lambda extends Definition {
  skip?: string;
}

/** The head of the lambda at `at`, and the index of its brace. */
function headAt(tokens: Token[], at: number): [FunctionHead, number] | undefined {
  const before = tokens[at - 1], { text, partner } = tokens[at];
  if (text !== "[" || partner < at || tokens[at + 1].text === "[") return undefined;
  if (before.word ? before.text !== "return" : !/^[(,={;?:]$|^<<$/.test(before.text)) {
    return undefined;
  }
  let next = partner + 1, arrow: number | undefined;
  if (tokens[next].text === "<") next = skipAngles(tokens, next, tokens.length) + 1;
  const open = tokens[next].text === "(" ? next : at;
  for (; next < tokens.length && tokens[next].text !== "{"; next = skipGroup(tokens, next) + 1) {
    if (tokens[next].text === "->") arrow ??= next;
    if (/^[;=)}.]$|^requires$/.test(tokens[next].text) || (tokens[next].text === "," && !arrow)) {
      return undefined;
    }
  }
  if (!(tokens[next]?.partner > next)) return undefined;
  const parameters = open === at ? [] : readParameters(tokens, open);
  const places = { start: at, qualified: at, name: at, open, arrow };
  return [
    { kind: "function", path: [], role: "lambda", tangled: false, parameters, ...places },
    next,
  ];
}

/** `parentheses` are those open round the lambda, within its statement. */
function nameOf(tokens: Token[], at: number, parentheses: number[]): string {
  if (tokens[at - 1].text === "=" && tokens[at - 2].word) return tokens[at - 2].text;
  const open = parentheses.at(-1);
  if (open === undefined || !tokens[open - 1].word) return "lambda";
  const first = tokens[open + 1].text;
  return `${tokens[open - 1].text}${first[0] === '"' ? `(${first})` : ""} callback`;
}

/** Whether the compiler may call it, which a wrapped lambda does not allow. */
function mayBeConstant(
  { file: { tokens }, head, open, close }: Lambda,
  outer: Definition,
): boolean {
  const isThunk = tokens[head.start].partner === head.start + 1 && !head.parameters.length &&
    tokens[open + 1].text === "return";
  return isThunk || tokens.slice(outer.open, outer.close).some(({ text }, place) => {
    if (
      !/^(constexpr|consteval|constinit|static_assert)$|CONSTEXPR|STATIC_(ASSERT|CHECK|REQUIRE)/
        .test(text)
    ) return false;
    const from = outer.open + place;
    let to = tokens[from - 1].text === "if" ? skipGroup(tokens, from + 1) : from;
    while (tokens[from - 1].text !== "if" && to < outer.close && tokens[to].text !== ";") {
      to = skipGroup(tokens, to) + 1;
    }
    return (from < open && close <= to) ||
      tokens.slice(from, to).some((token) => token.text === head.path[0]);
  });
}

/** The lambdas directly inside a function, but not those inside them or inside its local classes. */
export function lambdasIn(outer: FunctionSite, inner: Map<number, number>): Lambda[] {
  const { file, open, close } = outer, { tokens } = file;
  const lambdas: Lambda[] = [], parentheses: number[] = [];
  for (let at = open + 1; at < close; at++) {
    if (tokens[at].text === "(") parentheses.push(at);
    if (tokens[at].text === ")") parentheses.pop();
    const [head, brace] = headAt(tokens, at) ?? [];
    if (!head || !brace) {
      at = inner.get(at) ?? at;
      continue;
    }
    head.path = [nameOf(tokens, at, parentheses)];
    const last = tokens[brace].partner;
    const lambda: Lambda = {
      file,
      dialect: "cpp",
      head,
      open: brace,
      close: last,
      body: readBody(tokens, brace + 1, last),
    };
    const isQuoted = parentheses.map((each) => tokens[each - 1].text).some((name) =>
      isMacroLike(name) || /^(assert|decltype|sizeof|noexcept)$/.test(name)
    );
    if (isQuoted) lambda.skip = "it is an argument of a macro";
    else if (mayBeConstant(lambda, outer)) lambda.skip = "it may run in the compiler";
    lambdas.push(lambda);
    at = last;
  }
  return lambdas;
}
