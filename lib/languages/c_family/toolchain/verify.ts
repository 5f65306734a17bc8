// Compiles a wrapped text beside the plain one, to find the functions that wrapping broke.
import { join } from "node:path";
import { inTemporaryFolder, writeChanged } from "../../../system/files.ts";
import type { Fault, Source } from "../../../instrument/language.ts";
import { type Checker, compile, MISSING_HEADER, withEmptyHeaders } from "./compiler.ts";
import { copyingFault } from "../project/copied_headers.ts";
import { helperTexts } from "../emit/runtime.ts";
import { checkersFor } from "./judge.ts";
import { type FunctionSite, locate } from "../syntax/locate.ts";
import { declaresTest } from "../syntax/macro_heads.ts";
import { readResultType } from "../syntax/result_type.ts";
import { macrosOf } from "../syntax/skips.ts";
import { isMacroLike, isNumberType } from "../syntax/words.ts";

/** Under `run` the build compiles everything anyway, so a file is checked first only for a guess or a watch. */
function isGuessed(site: FunctionSite, { plan, label }: Source): boolean {
  const { file, dialect, head, open, skip } = site, { tokens } = file;
  if (skip || !plan.captureOf(site, label)) return false;
  if (file.unpaired || plan.captureOf(site, label)!.watch.length) return true;
  if (head.role === "macro") return !declaresTest(site);
  if (
    head.parameters.some(({ name, besideMacro }) =>
      besideMacro || macrosOf(file).has(name!) || isMacroLike(name ?? "")
    )
  ) return true;
  // C takes the type of a call, where C++ has to tell a result's type from the macros round it.
  const result = readResultType(tokens, head, open).text ?? "";
  return dialect === "cpp" &&
    tokens.slice(head.start, head.name).some(({ text }) => isMacroLike(text)) &&
    !isNumberType(result);
}

function holds({ file: { tokens }, head, close }: FunctionSite, { line }: Fault): boolean {
  return tokens[head.start].line <= line && line <= tokens[close].line;
}

async function faultsOf(checker: Checker, source: Source, text: string): Promise<Fault[]> {
  const errors = await compile(checker, source, text);
  return errors.map(({ line, usedAt, cause }) => ({ line: usedAt ?? line, cause }));
}

async function newErrors(
  checker: Checker,
  plain: Source,
  sites: FunctionSite[],
  wrapped: string,
  folder: string,
): Promise<Fault[]> {
  let errors = await faultsOf(checker, plain, wrapped);
  if (errors.some(({ cause }) => MISSING_HEADER.test(cause))) {
    checker = await withEmptyHeaders(checker, plain, join(folder, "empty"));
    errors = await faultsOf(checker, plain, wrapped);
  }
  if (!errors.length) return [];
  const before = await faultsOf(checker, plain, plain.text);
  if (!before.length) return errors;
  // The file lacks its flags or a generated header, so only its sound functions can be compared.
  const sound = sites.filter((site) => !site.skip && !before.some((error) => holds(site, error)));
  return errors.filter((error) => sound.some((site) => holds(site, error)));
}

/** The errors that wrapping brought into a source, in any language in which it may be read. */
export async function verify(plain: Source, wrapped: string): Promise<Fault[]> {
  const copying = copyingFault(plain);
  if (copying) return [copying];
  const sites = locate(plain);
  if (
    plain.plan.disposable &&
    (!wrapped.includes("OURO_ENTER") || !sites.some((site) => isGuessed(site, plain)))
  ) return [];
  const checkers = checkersFor(plain, sites[0].file);
  if (!checkers.length) return [];
  return await inTemporaryFolder(async (folder) => {
    writeChanged(folder, helperTexts(plain.plan.disposable));
    const text = wrapped.replace(/(?<=#include ")(?=ouroboros_runtime\w*\.h)/g, () => `${folder}/`);
    for (const checker of checkers) {
      const errors = await newErrors(
        { ...checker, flags: [...checker.flags, "-DOURO_PREBUILT", "-idirafter", folder] },
        plain,
        sites,
        text,
        folder,
      );
      if (errors.length) return errors;
    }
    return [];
  });
}
