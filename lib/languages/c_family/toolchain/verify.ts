// Compiles a wrapped text beside the plain one, to find the functions that wrapping broke.
import { join } from "node:path";
import type { Fault, Source } from "../../../instrument/language.ts";
import { type Checker, compile, MISSING_HEADER, withEmptyHeaders } from "./compiler.ts";
import { copyingFault } from "../project/copied_headers.ts";
import { helperTexts } from "../emit/runtime.ts";
import { checkersFor } from "./judge.ts";
import { type FunctionSite, locate } from "../syntax/locate.ts";
import { isMacroLike } from "../syntax/words.ts";

/** C++ is slow to compile, so `run` checks it only where a macro made the edits a guess. */
function isWorthCheckingForRun({ file, dialect, head, skip }: FunctionSite): boolean {
  if (skip || dialect !== "cpp" || file.unpaired) return !skip;
  return head.parameters.some((parameter) => parameter.besideMacro) ||
    file.tokens.slice(head.start, file.tokens[head.open].partner)
      .some(({ text }) => isMacroLike(text) && !/^TEST(_[FP]|_CASE)?$/.test(text));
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
  if (plain.plan.disposable && !sites.some(isWorthCheckingForRun)) return [];
  const checkers = checkersFor(plain, sites[0].file);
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
      const errors = await newErrors(checker, plain, sites, text, folder);
      if (errors.length) return errors;
    }
    return [];
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
