import { mapConcurrently } from "../../../system/pacing.ts";
import type { Source, Verdict } from "../../../instrument/language.ts";
import {
  type Checker,
  checkerFor,
  compile,
  type CompileError,
  MISSING_HEADER,
} from "./compiler.ts";
import { dialectOf } from "../syntax/locate.ts";
import { macrosOf } from "../syntax/skips.ts";
import { lex, type Lexed } from "../syntax/tokens.ts";
import { isMacroLike } from "../syntax/words.ts";

const SYNTAX =
  /^(expected (?!class-name|template-name|constructor)|missing terminating|unterminated|stray|'else')/;
const UNKNOWN_NAME =
  /undeclared|not (been )?declared|unknown type|does not name|no (type|template|member) named/;

/** A checker for each language in which a source may be read. */
export function checkersFor(source: Source, file: Lexed): Checker[] {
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
  if (source.plan.disposable) return { kind: "unjudged", why: "the run's own build checks it" };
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
  return verdicts.find(({ kind }) => kind === "unjudged") ?? verdicts[0] ??
    { kind: "unjudged", why: "no C or C++ compiler is installed" };
}

/** The compiler's verdict on each source. */
export function judge(sources: Source[]): Promise<Verdict[]> {
  return mapConcurrently(sources, navigator.hardwareConcurrency, judgeOne);
}
