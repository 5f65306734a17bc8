import type { Language } from "../../instrument/language.ts";
import { edits } from "./emit/edits.ts";
import { marks } from "./emit/marks.ts";
import { gatherFacts, type GoFacts } from "./project/facts.ts";
import { helpers } from "./project/helper.ts";
import { type GoSite, locate } from "./syntax/locate.ts";
import { textToParse } from "./syntax/text_to_parse.ts";
import { judge } from "./toolchain/judge.ts";
import { findPackage } from "./toolchain/packages.ts";
import { finishRun, prepareRun } from "./toolchain/run.ts";
import { verify } from "./toolchain/verify.ts";

/** Go, 1.21 onward. */
export const language: Language<GoSite, GoFacts> = {
  gatherFacts,
  grammar: () => "go",
  textToParse,
  grammarIsReliable: true,
  locate,
  edits,
  marks,
  judge,
  verify,
  helpers,
  prepareRun,
  finishRun,
  findPackage,
};
