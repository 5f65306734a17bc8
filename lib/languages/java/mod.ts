import type { Language } from "../../instrument/language.ts";
import { edits } from "./emit/edits.ts";
import { helpers } from "./emit/helper.ts";
import { judge } from "./toolchain/judge.ts";
import { type JavaSite, locate } from "./syntax/locate.ts";
import { gatherFacts, type JavaFacts } from "./project/facts.ts";
import { verify } from "./toolchain/verify.ts";
import { finishRun, prepareRun } from "./toolchain/run.ts";
import { textToParse } from "./syntax/text_to_parse.ts";
import { tolerantMarks } from "../../instrument/comment_marks.ts";

/** Java: methods and constructors, in any kind of class, and under `run` lambdas. */
export const language: Language<JavaSite, JavaFacts> = {
  gatherFacts,
  grammar: () => "java",
  textToParse,
  locate,
  edits,
  // Eclipse's formatter, which some builds run, may spread a comment over three lines.
  marks: tolerantMarks({ padsComments: true }),
  judge,
  grammarIsReliable: true,
  verify,
  helpers,
  prepareRun,
  finishRun,
};
