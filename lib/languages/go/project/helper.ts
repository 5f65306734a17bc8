import { join } from "node:path";
import type { Helper, Source } from "../../../instrument/language.ts";
import { runtimeFor } from "../emit/linkage.ts";
import { WEAK_POINTERS } from "../emit/runtime.ts";
import type { GoFacts } from "./facts.ts";

/** One helper package a module. */
export function helpers(source: Source<GoFacts>): Helper[] {
  const serves = source.facts.module?.folder;
  if (!serves) return [];
  const { folder, text } = runtimeFor(source), stem = join(serves, folder, "ouroboros_runtime");
  const weak = { path: `${stem}_weak.go`, text: WEAK_POINTERS, serves };
  return [{ path: `${stem}.go`, text, serves }, ...source.plan.disposable ? [weak] : []];
}
