import { fitsInRecord } from "../process/trace_log.ts";
import { head } from "../system/head_and_tail.ts";
import { type FileSurvey, refusedSurvey } from "../workspace/survey.ts";
import type { Prepared } from "./ledger.ts";

function recordsOf(file: string, functions: Prepared["functions"]): FileSurvey[] {
  const record: FileSurvey & { p: string } = { p: "file", file, wrapped: [], unwrapped: [] };
  for (const { name, line, capture, skip } of functions) {
    if (capture) record.wrapped.push([head(name, 500), line]);
    else record.unwrapped.push([head(name, 500), line, head(skip ?? "not selected", 200)]);
  }
  if (functions.length < 2 || fitsInRecord(record)) return [record];
  const half = functions.length >> 1;
  return [functions.slice(0, half), functions.slice(half)].flatMap((part) => recordsOf(file, part));
}

/** The trace's `file` records, which let it tell what was never called. */
export function inventoryOf(sources: Map<string, Prepared>): object[] {
  return [...sources].flatMap(([file, { functions, refused }]): object[] => {
    if (refused) return [{ p: "file", ...refusedSurvey(file, head(refused, 300)) }];
    return functions.length ? recordsOf(file, functions) : [];
  });
}
