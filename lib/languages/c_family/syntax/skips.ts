import type { Definition } from "./locate.ts";
import { declaresFunction, declaresTest } from "./macro_heads.ts";
import type { Lexed, Token } from "./tokens.ts";

const RECORDER_NEEDS =
  /^(mem(cpy|move|set)|strlen|getenv|clock_gettime|pthread_atfork|__errno_location|__\w+san_\w+)$/;

const definitions = new WeakMap<Lexed, Map<string, string>>();

/** The macros that a file defines itself, with their text. */
export function macrosOf(file: Lexed): Map<string, string> {
  if (!definitions.has(file)) {
    const macros = new Map<string, string>();
    for (const { directive } of file.lines) {
      const [, name, text] = /^\s*define\s+(\w+)([^]*)/.exec(directive ?? "") ?? [];
      if (name) macros.set(name, `${macros.get(name) ?? ""} ${text}`);
    }
    definitions.set(file, macros);
  }
  return definitions.get(file)!;
}

/** Whether a closing brace lines up with the start of the head, as it does if it is the right one. */
function linesUp(tokens: Token[], name: number, close: number): boolean {
  const column = (at: number): number => {
    while (at > 0 && tokens[at - 1].line === tokens[at].line) at--;
    return tokens[at].column;
  };
  return column(name) === column(close);
}

/** Why a function cannot be wrapped safely, if it cannot. */
export function reasonToSkip(definition: Definition, name: string): string | undefined {
  const { file, dialect, head, open, close, body } = definition, { tokens } = file;
  if (close < 0 || (file.unpaired && !linesUp(tokens, head.name, close))) {
    return "its braces do not pair up before preprocessing";
  }
  const [firstLine, lastLine] = [tokens[head.start].line, tokens[close].line];
  if (file.strayQuotes.some((line) => firstLine <= line && line <= lastLine)) {
    return "a quote in it is never closed";
  }
  const macros = macrosOf(file);
  if (head.role === "macro" && !declaresTest(definition) && !declaresFunction(definition)) {
    return "a macro declares it";
  }
  const frame = [head.name, tokens[head.open].partner, close];
  if (frame.some((at) => tokens[at].branch !== tokens[open].branch)) {
    return "#if chooses its head or one of its braces";
  }
  const written = [
    ...tokens.slice(head.start, head.name + Number(head.role === "macro")),
    ...tokens.slice(tokens[head.open].partner, head.colon ?? open),
  ];
  const specifiers = written.map(({ text }) => `${text} ${macros.get(text) ?? ""}`).join(" ");
  if (/(?<!if )\bconst(expr|eval)\b|CONST(EXPR|EVAL)/.test(specifiers)) {
    return "it is constexpr, and may run in the compiler";
  }
  if (/\(\s*_*(naked|interrupt)_*\b|\b__(device|global)__\b/.test(specifiers)) {
    return "it has no ordinary stack frame";
  }
  if (body.coroutine && dialect !== "c") return "it is a coroutine";
  if (
    body.returns.some(([at]) =>
      tokens.slice(at - 4, at).some(({ text }) => /^(_*musttail_*|\w*MUST_?TAIL)$/.test(text))
    )
  ) {
    return "it must end in a tail call";
  }
  if (RECORDER_NEEDS.test(name)) return "the recorder itself depends on it";
}
