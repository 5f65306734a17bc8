import type { Chosen, Edit, Language, ParsedSource } from "../../instrument/language.ts";
import { wrapBody } from "./emit/body.ts";
import { contextOf } from "./emit/editor.ts";
import { helpers } from "./emit/helpers.ts";
import { editsOf } from "./emit/insertions.ts";
import { isModule, loadingEdits } from "./emit/loading.ts";
import { marks } from "./emit/marks.ts";
import { privateFields } from "./emit/private_fields.ts";
import { rowOf } from "./emit/table.ts";
import type { Facts } from "./facts.ts";
import { gatherFacts } from "./project/gather_facts.ts";
import { grammar } from "./syntax/dialect.ts";
import { type FunctionSite, locate } from "./syntax/locate.ts";
import { textToParse } from "./syntax/text_to_parse.ts";
import { judge, verify } from "./toolchain/judge.ts";
import { findPackage, prepareRun } from "./toolchain/prepare_run.ts";

function edits(source: ParsedSource<Facts>, chosen: Chosen<FunctionSite>[]): Edit[] {
  const file = contextOf(source, isModule(source));
  const bodies = chosen.map((one, index) => wrapBody(file, one, index));
  const rows = chosen.map((one, index) => rowOf(file, one, bodies[index].locals));
  const showsPrivates = chosen.some(({ capture }) => capture.state) && source.text.includes(".#");
  const classes = showsPrivates ? source.tree.descendantsOfType("class_body") : [];
  const { first, last } = loadingEdits(source, file, rows);
  const brackets = [
    ...bodies.flatMap(({ brackets }) => brackets),
    ...classes.flatMap((body) => privateFields(file, source.label, body)),
  ];
  return [first, ...editsOf(brackets), ...last];
}

/** JavaScript and TypeScript, with JSX. */
export const language: Language<FunctionSite, Facts> = {
  gatherFacts,
  grammar,
  textToParse,
  locate,
  edits,
  marks,
  judge,
  grammarIsReliable: false,
  verify,
  helpers,
  prepareRun,
  findPackage,
};
