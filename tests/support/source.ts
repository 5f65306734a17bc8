import { extname } from "node:path";
import { CALLS, type CapturePlan, lastingPlan } from "../../lib/instrument/capture.ts";
import type { Language } from "../../lib/instrument/language.ts";
import { sourceOf } from "../../lib/workspace/wrap_sources.ts";

/** A text that is in no folder, as the instrumenter takes it. */
export function plainSource(
  language: Language,
  text: string,
  label: string,
  plan: CapturePlan = lastingPlan(CALLS),
) {
  const source = { text, label, encoding: "utf8" as const, extension: extname(label) };
  return { ...sourceOf(language, source, plan), entries: [] };
}
