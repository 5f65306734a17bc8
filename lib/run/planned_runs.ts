// What the languages are told of a run, and the environment that comes of it.
import { join } from "node:path";
import { VARIABLES } from "../format/limits.ts";
import type { Language, Package, PlannedRun } from "../instrument/language.ts";
import { gathered, LANGUAGES } from "../languages/list.ts";
import { writeChanged } from "../system/files.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import type { View } from "./listing.ts";
import type { Prepared } from "./ledger.ts";
import type { Scratch } from "./scratch.ts";
import type { RunRequest } from "./trace_run.ts";

const DEFAULT_MAX_CALLS = "1000", DEFAULT_TEST_CALLS = "3";

/** Points mentions of the project at the copy, where the copy is not mounted in its place. */
export function redirect(text: string, { project, visibleAt }: View): string {
  return text.split(project).reduce((done, rest, at) => {
    const isWholePath = /^($|[\\/\s:;"'])/.test(rest) && /(^|[\s=:;"']|-[IL])$/.test(done);
    return at === 0 ? rest : done + (isWholePath ? visibleAt : project) + rest;
  }, "");
}

/** The user's environment, with what every runtime reads. */
export function environmentFor(
  { top }: Scratch,
  view: View,
  { maxCalls, valueLimit, focus, focusOnly }: RunRequest,
  trace: string,
): Record<string, string> {
  const environment = Deno.env.toObject();
  for (const name of ["PATH", ...gathered("searchPaths")]) {
    if (environment[name]) environment[name] = redirect(environment[name], view);
  }
  const chosenLimit = maxCalls ?? environment[VARIABLES.maxCalls];
  environment[VARIABLES.trace] = trace;
  environment[VARIABLES.maxCalls] = String(chosenLimit ?? DEFAULT_MAX_CALLS);
  if (chosenLimit === undefined || focus) environment[VARIABLES.testCalls] ??= DEFAULT_TEST_CALLS;
  if (valueLimit) environment[VARIABLES.valueLimit] = String(valueLimit);
  if (focus) {
    const support = join(top, "support");
    writeChanged(support, {
      focus: focus.map((name) => `${name.replace(/[\r\n]/g, " ")}\n`).join(""),
    });
    environment[VARIABLES.focus] = join(support, "focus");
    if (focusOnly) environment[VARIABLES.focusOnly] = "1";
  }
  return environment;
}

/** Readies each language that has something wrapped, adding its variables to `shared.environment`. */
export async function prepareLanguages(
  { top }: Scratch,
  sources: Map<string, Prepared>,
  packages: Map<Package, string>,
  shared: Omit<PlannedRun, "supportFolder" | "files" | "packages">,
): Promise<[Language, PlannedRun][]> {
  const planned: [Language, PlannedRun][] = [];
  for (const entry of LANGUAGES) {
    const files = [...sources].filter(([label]) => languageOfPath(label) === entry)
      .map(([label, { functions }]) => ({
        label,
        functions: functions.flatMap(({ capture, ...fn }) => capture ? [{ ...fn, capture }] : []),
      }))
      .filter(({ functions }) => functions.length);
    if (!files.length) continue;
    const { language } = await entry.load();
    const supportFolder = join(top, "support", entry.name);
    Deno.mkdirSync(supportFolder, { recursive: true });
    const own = [...packages.keys()].filter((each) => packages.get(each) === entry.name);
    const run: PlannedRun = { ...shared, supportFolder, files, packages: own };
    Object.assign(shared.environment, await language.prepareRun?.(run));
    planned.push([language, run]);
  }
  return planned;
}
