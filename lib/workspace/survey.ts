import { type FunctionState, planEdits } from "../instrument/plan.ts";
import { reverse } from "../instrument/reverse.ts";
import { sourceOf } from "./wrap_sources.ts";
import { orRefusal, Refusal } from "../refusal.ts";
import { Searches } from "../system/searches.ts";
import { pacer } from "../system/pacing.ts";
import { findTarget, languageOfPath, readSourceFile, type SourceFile } from "./source_files.ts";

/** Which functions of a file record their calls; the content of the trace's `file` record. */
export interface FileSurvey {
  file: string;
  wrapped: [name: string, line: number][];
  unwrapped: [name: string, line: number, reason: string][];
}

/** The functions of a source as it stands, with lines of the unwrapped text. */
export async function functionsOf(
  source: SourceFile,
  searches: Searches = new Searches(),
): Promise<FunctionState[]> {
  const { language } = await languageOfPath(source.path)!.load();
  return (await planEdits(
    language,
    await reverse(language, sourceOf(language, source, undefined, searches)),
  )).functions;
}

/** Sorts a file's functions into wrapped and not. */
function surveyOf(file: string, functions: FunctionState[]): FileSurvey {
  return {
    file,
    wrapped: functions.filter((fn) => fn.capture).map(({ name, line }) => [name, line]),
    unwrapped: functions.filter((fn) => !fn.capture)
      .map(({ name, line, skip }) => [name, line, skip ?? "not selected"]),
  };
}

/** Surveys every source below a folder. One that cannot be read shows as a single unwrapped item. */
export async function surveyFolder(folder: string): Promise<FileSurvey[]> {
  const { root, sources } = findTarget(folder);
  const surveys: FileSurvey[] = [];
  const pace = pacer(), searches = new Searches();
  for (const path of sources) {
    await pace();
    const survey = await orRefusal(async () => {
      const source = readSourceFile(path, root);
      return surveyOf(source.label, await functionsOf(source, searches));
    });
    surveys.push(survey instanceof Refusal ? refusedSurvey(path, survey.message) : survey);
  }
  return surveys.filter(({ wrapped, unwrapped }) => wrapped.length || unwrapped.length);
}

/** The survey of a file that could not be wrapped at all. */
export function refusedSurvey(file: string, reason: string): FileSurvey {
  return { file, wrapped: [], unwrapped: [["(whole file)", 1, reason]] };
}
