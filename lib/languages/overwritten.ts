import { join } from "node:path";
import type { PlannedRun } from "../instrument/language.ts";
import { textOf } from "../system/surroundings.ts";

/** Gaps for the files that the command wrote anew, as a generator does, and so without their marks. */
export function overwrittenGaps({ files, copy }: PlannedRun): object[] {
  const why = "the command overwrote or removed its file";
  return files.filter(({ label }) => !textOf(join(copy, label)).includes("/*<ouro"))
    .map(({ label }) => ({ p: "gap", fn: "", file: label, line: 0, why }));
}
