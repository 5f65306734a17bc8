import type { Language } from "../../instrument/language.ts";
import { edits } from "./emit/edits.ts";
import { marks } from "./emit/marks.ts";
import { gatherFacts, type Placement } from "./project/facts.ts";
import { helpers } from "./project/helper.ts";
import type { ElixirSite } from "./syntax/bodies.ts";
import { locate } from "./syntax/locate.ts";
import { judge } from "./toolchain/judge.ts";
import { findPackage, prepareRun } from "./toolchain/run.ts";
import { verify } from "./toolchain/verify.ts";

/** Elixir, from 1.14 on. */
export const language: Language<ElixirSite, Placement> = {
  gatherFacts,
  grammar: () => "elixir",
  locate,
  edits,
  editsEverySource: true,
  marks,
  judge,
  grammarIsReliable: true,
  verify,
  helpers,
  prepareRun,
  findPackage,
};
