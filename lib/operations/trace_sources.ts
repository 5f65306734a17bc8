import { dirname, resolve } from "node:path";
import { walk } from "../system/walk.ts";
import type { Trace } from "../trace/index/trace.ts";
import { ignoreRules, repositoryRoot } from "../workspace/ignore_rules.ts";
import { holdsDependencies } from "../workspace/folder_kinds.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import { type FileSurvey, surveyFolder } from "../workspace/survey.ts";

/** A digest surveys a folder only up to this many entries, and bytes of source. */
const [MOST_ENTRIES, MOST_BYTES] = [3000, 1 << 20];

/** The functions that coverage is measured against, and a sentence on where they come from. */
export async function sourcesForCoverage(
  trace: Trace,
  listed: FileSurvey[],
  root: string | undefined,
): Promise<{ files: FileSurvey[]; note: string }> {
  const asListed = { files: listed, note: "Functions are as the trace listed them for the run." };
  if (listed.length > 0 && root === undefined) return asListed;
  const folder = root === undefined ? folderAround(trace) : resolve(root);
  const files = await surveyFolder(folder);
  const isWrapped = files.some(({ wrapped }) => wrapped.length > 0);
  if (listed.length > 0 && !isWrapped) return asListed;
  const doubt = !isWrapped
    ? " None of them is wrapped, so never_called is unknown: give the wrapped source as root."
    : !isSourceOf(trace, files)
    ? " The trace names none of these files, so check root."
    : "";
  return { files, note: `Functions are from the source now in ${folder}.${doubt}` };
}

/** The functions of the source round a trace, if it is small and is what was traced. */
export async function sourcesIfCheap(trace: Trace): Promise<FileSurvey[] | undefined> {
  if (trace.functions.every(({ file }) => file === null)) return undefined;
  const folder = folderAround(trace);
  try {
    const files = isSmall(folder) ? await surveyFolder(folder) : [];
    return isSourceOf(trace, files) ? files : undefined;
  } catch {
    // The digest is of the trace; it then says that this part is left out.
    return undefined;
  }
}

function folderAround(trace: Trace): string {
  return repositoryRoot(dirname(trace.path)) ?? dirname(trace.path);
}

function isSourceOf(trace: Trace, files: FileSurvey[]): boolean {
  const wrapped = new Set(files.filter((one) => one.wrapped.length > 0).map(({ file }) => file));
  return trace.functions.length === 0 ||
    trace.functions.some(({ file }) => file === null || wrapped.has(file));
}

function isSmall(folder: string): boolean {
  const isIgnored = ignoreRules(folder);
  let [entries, bytes] = [0, 0];
  for (
    const found of walk(folder, (one) => !isIgnored(one.path, true) && !holdsDependencies(one))
  ) {
    if (found.isFile && languageOfPath(found.path)) bytes += Deno.statSync(found.path).size;
    if (++entries > MOST_ENTRIES || bytes > MOST_BYTES) return false;
  }
  return true;
}
