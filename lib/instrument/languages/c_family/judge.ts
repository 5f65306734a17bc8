import { join } from "node:path";
import { mapConcurrently } from "../../../system/pacing.ts";
import type { Fault, Source, Verdict } from "../../language.ts";
import { type Checker, checkerFor, compile, type CompileError } from "./compiler.ts";
import { helperTexts } from "./helpers.ts";
import { dialectOf, locate } from "./locate.ts";
import { macrosOf } from "./skips.ts";
import { lex, type Lexed } from "./tokens.ts";
import { isMacroLike } from "./words.ts";

const MISSING_HEADER = /No such file or directory|file not found/;
const SYNTAX =
  /^(expected (?!class-name|template-name|constructor)|missing terminating|unterminated|stray|'else')/;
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

function isInBody({ tokens }: Lexed, line: number): boolean {
  return tokens.some((brace, at) =>
    brace.text === "{" && /^(\)|const|override|noexcept)$/.test(tokens[at - 1]?.text) &&
    brace.line <= line && line <= (tokens[brace.partner]?.line ?? Infinity)
  );
}

/** Whether a file is broken whatever its flags are: no macro or declaration could explain it. */
function isPlainlyBroken(file: Lexed, errors: CompileError[]): boolean {
  const [{ own, line, cause }] = errors;
  const macros = file.tokens.filter(({ text }) => text !== "NULL" && isMacroLike(text));
  if (file.unpaired && !file.conditionalBrackets && !macros.length) return true;
  if (!own || !SYNTAX.test(cause)) return false;
  if (/^unterminated (#|comment|cond|\/\*)/.test(cause)) return true;
  if (/at end of input|expected '}'/.test(cause)) return !!file.unpaired;
  const excused =
    macros.some((macro) =>
      [line - 1, line].includes(macro.line) && !macrosOf(file).has(macro.text)
    ) ||
    errors.some((error) => error.line <= line && UNKNOWN_NAME.test(error.cause));
  // Outside a body, a name that is a type or macro elsewhere gives just such an error.
  return !excused &&
    (isInBody(file, line) || !!file.unpaired || /';' after (struct|class)/.test(cause));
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
