// `NAME(words) { … }` may be a function, a type or a namespace. Only the surroundings tell.
import type { Definition } from "./locate.ts";
import { BUILT_IN, CONDITIONS, SPECIFIERS, TAGS } from "./words.ts";

/** Macros such as `TEST_F` and `BOOST_AUTO_TEST_CASE`, each of which declares a `void` function. */
const TEST_MACRO = /^(?!.*(SUITE|NAMESPACE|CLASS|MODULE|GROUP$))[A-Z_]*TEST(_[A-Z_]+)?$/;

/** Whether a macro declares a test, which takes and gives nothing. */
export function declaresTest({ file, head, body }: Definition): boolean {
  return TEST_MACRO.test(file.tokens[head.name].text) && !body.returns.length;
}

/** Whether a macro surely declares a C function: it holds statements, or no declarator follows. */
export function declaresFunction(
  { file: { tokens }, dialect, head, open, close }: Definition,
): boolean {
  if (dialect !== "c") return false;
  const next = tokens[close + 1]?.text;
  const endsDeclaration = next === undefined || next === tokens[head.name].text ||
    [BUILT_IN, SPECIFIERS, TAGS].some((words) => words.has(next));
  return endsDeclaration ||
    tokens.slice(open, close).some(({ text }) => text === "return" || CONDITIONS.has(text));
}
