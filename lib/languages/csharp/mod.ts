import { commentMarks } from "../../instrument/comment_marks.ts";
import type { Language } from "../../instrument/language.ts";
import { edits } from "./emit/edits.ts";
import { judge } from "./toolchain/judge.ts";
import { type CSharpSite, locate } from "./syntax/locate.ts";
import { type CSharpFacts, gatherFacts } from "./project/facts.ts";
import { helpers } from "./project/projects.ts";
import { finishRun, prepareRun } from "./toolchain/run.ts";
import { verify } from "./toolchain/verify.ts";
import { textToParse } from "./syntax/text_to_parse.ts";

/** C#, as .NET 8 compiles it. */
export const language: Language<CSharpSite, CSharpFacts> = {
  gatherFacts,
  grammar: () => "csharp",
  textToParse,
  locate,
  edits,
  marks: commentMarks,
  judge,
  // Which branches of an `#if` fit together is a guess, so a valid file can fail to parse.
  grammarIsReliable: false,
  verify,
  helpers,
  prepareRun,
  finishRun,
};
