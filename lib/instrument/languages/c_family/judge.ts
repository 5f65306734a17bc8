import { join } from "node:path";
import { mapConcurrently } from "../../../system/pacing.ts";
import type { Fault, Source, Verdict } from "../../language.ts";
import { type Checker, checkerFor, compile, type CompileError } from "./compiler.ts";
import { helperTexts } from "./helpers.ts";
import { dialectOf, locate } from "./locate.ts";
import { lex, type Lexed } from "./tokens.ts";
import { isMacroLike } from "./words.ts";

const MISSING_HEADER = /No such file or directory|file not found/;
const SYNTAX =
  /^(expected (?!class-name|template-name|constructor)|missing terminating|unterminated|stray)/;
const UNKNOWN_NAME =
  /undeclared|not (been )?declared|unknown type|does not name|no (type|template|member) named/;

/** Sources that no compiler accepted as they were, which leaves `verify` nothing to compare. */
const uncompilable = new WeakSet<Source>();

function checkersFor(source: Source, file: Lexed): Checker[] {
  const languages = { c: ["c"], header: ["c", "c++"], cpp: ["c++"] } as const;
  return languages[dialectOf(source, file)].flatMap((language) =>
    checkerFor(source, language) ?? []
  );
}

/** Whether a file is broken whatever its flags are: no macro or declaration could explain it. */
function isPlainlyBroken(file: Lexed, errors: CompileError[]): boolean {
  const [first] = errors;
  const macroBetween = (from: number, to: number): boolean =>
    file.tokens.some(({ text, line }) =>
      from <= line && line <= to && text !== "NULL" && isMacroLike(text)
    );
  if (file.unpaired && !file.conditionalBrackets && !macroBetween(0, Infinity)) return true;
  if (!first.own || !SYNTAX.test(first.cause)) return false;
  if (/at end of input|expected '}'/.test(first.cause)) return !!file.unpaired;
  // Outside a body, a name that is a type or macro elsewhere gives just such an error.
  const line = file.tokens.findIndex((token) => token.line >= first.line);
  const inBody =
    file.tokens.slice(0, line + 1).some(({ text, partner }, at) =>
      text === "{" && file.tokens[at - 1]?.text === ")" &&
      (partner < 0 || file.tokens[partner].line >= first.line)
    ) || file.tokens.some((token) => token.line === first.line && token.text === "return");
  return (inBody || !!file.unpaired) && !macroBetween(first.line - 1, first.line) &&
    !errors.some(({ cause, line }) => line <= first.line && UNKNOWN_NAME.test(cause));
}

async function judgeOne(source: Source): Promise<Verdict> {
  if (source.forRun) return { kind: "unjudged", why: "the run's own build checks it" };
  const file = lex(source.text), verdicts: Verdict[] = [];
  for (const checker of checkersFor(source, file)) {
    const errors = await compile(checker, source, source.text);
    if (!errors.length) return { kind: "valid" };
    const [{ line, cause, own }] = errors;
    const missing = MISSING_HEADER.test(cause);
    if (missing && file.unpaired && isPlainlyBroken(file, errors)) {
      verdicts.push({
        kind: "broken",
        line: file.unpaired.line,
        cause: `'${file.unpaired.text}' has no partner`,
      });
    } else if (
      !missing && own && !/-Werror/.test(cause) && (checker.exact || isPlainlyBroken(file, errors))
    ) {
      verdicts.push({ kind: "broken", line, cause });
    } else {
      const flags = checker.exact ? "" : " without its flags from a compile_commands.json";
      verdicts.push({ kind: "unjudged", why: `it does not compile${flags}: ${cause}` });
    }
  }
  uncompilable.add(source);
  return verdicts.find(({ kind }) => kind === "unjudged") ?? verdicts[0] ??
    { kind: "unjudged", why: "no C or C++ compiler is installed" };
}

/** The compiler's verdict on each source. */
export function judge(sources: Source[]): Promise<Verdict[]> {
  return mapConcurrently(sources, navigator.hardwareConcurrency, judgeOne);
}

/** Whether the edits rest on a guess at what a macro stands for. */
function involvesGuesses(source: Source): boolean {
  return locate(source).some(({ file, dialect, head, skip }) => {
    // In C the compiler itself works out the result type.
    const read = file.tokens.slice(
      dialect === "cpp" ? head.start : head.name,
      file.tokens[head.open].partner,
    );
    const guessed = read.some(({ text }) =>
      isMacroLike(text) && !/^TEST(_[FP]|_CASE)?$/.test(text)
    );
    return !skip && (guessed || !!file.unpaired);
  });
}

/** The errors that wrapping brought into a source, in each language that accepted it before. */
export async function verify(plain: Source, wrapped: string): Promise<Fault[]> {
  if (uncompilable.has(plain) || (plain.forRun && !involvesGuesses(plain))) return [];
  const checkers = checkersFor(plain, lex(plain.text));
  if (!checkers.length) return [];
  const folder = await Deno.makeTempDir({ prefix: "ouroboros-" });
  try {
    for (const [name, text] of helperTexts()) {
      Deno.writeTextFileSync(join(folder, name), text);
    }
    const text = wrapped.replace(
      /(?<=\/\*<o\*\/#include ")(?=ouroboros_runtime\.h)/,
      () => `${folder}/`,
    );
    for (const checker of checkers) {
      const errors = await compile(checker, plain, text);
      if (!errors.length || MISSING_HEADER.test(errors[0].cause)) continue;
      if (!(await compile(checker, plain, plain.text)).length) return errors;
    }
    return [];
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
