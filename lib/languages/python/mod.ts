import type { Chosen, Edit, Language, ParsedSource } from "../../instrument/language.ts";
import { textToParse } from "./syntax/grammar_text.ts";
import { type Facts, gatherFacts, helpers } from "./project/helper.ts";
import { judge } from "./toolchain/judge.ts";
import { headerOffset, locate, type PythonSite } from "./syntax/locate.ts";
import { header, marker, marks } from "./emit/marks.ts";
import { findPackage } from "./toolchain/packages.ts";
import { prepareRun } from "./toolchain/run.ts";

function edits(source: ParsedSource<Facts>, chosen: Chosen<PythonSite>[]): Edit[] {
  // Under `run` the text stays as it is, and functions are changed as their code loads.
  if (source.plan.disposable) return [];
  const newline = /\r\n|\r|\n/.exec(source.text)?.[0] ?? "\n";
  return [
    { at: headerOffset(source), text: header(source.label, source.facts.levelsToHelper, newline) },
    ...chosen.map((one) => ({
      at: one.site.at,
      text: marker(one, one.site.isStatic) + newline + one.site.indent,
      entry: one.capture,
    })),
  ];
}

/** Python: a marker decorator above each function, which the helper turns into recording code. */
export const language: Language<PythonSite, Facts> = {
  gatherFacts,
  grammar: () => "python",
  textToParse,
  locate,
  edits,
  marks,
  judge,
  grammarIsReliable: true,
  helpers,
  prepareRun,
  findPackage,
};
