import { dirname, join, resolve } from "node:path";
import { CALLS, lastingPlan } from "../instrument/capture.ts";
import { TRACE_NAME } from "../format/limits.ts";
import { gathered, LANGUAGES } from "../languages/list.ts";
import { refusals } from "../refusal.ts";
import { entryAt, ifPresent, isWithin, slashedRelative, writeAtomically } from "../system/files.ts";
import { walk } from "../system/walk.ts";
import { ignoreRules } from "../workspace/ignore_rules.ts";
import { wrapInPlace } from "../workspace/in_place.ts";
import { holdsDependencies } from "../workspace/folder_kinds.ts";
import { sourceFile, sourcesBelow } from "../workspace/source_files.ts";
import { sourceOf } from "../workspace/wrap_sources.ts";
import type { WrapJob } from "../workspace/wrap_files.ts";
import type { WrapTally } from "../workspace/wrap_tally.ts";
import { draftContents } from "./contents.ts";
import { commitFiles, exclusively, hasCommits, initHistory } from "./history.ts";
import { linkHistory, type Project, projectAt } from "./layout.ts";

/** What a new draft holds, by relative path. */
async function firstFiles({ draft }: Project): Promise<Map<string, string>> {
  const files = new Map([[".gitignore", [TRACE_NAME, ...gathered("draftIgnores"), ""].join("\n")]]);
  for (const entry of LANGUAGES.filter((each) => each.hasHelperInEveryDraft)) {
    const { language } = await entry.load();
    const empty = sourceFile(new Uint8Array(), join(draft, `main${entry.extensions[0]}`), draft);
    const [{ path, text }] = language.helpers(sourceOf(language, empty));
    files.set(slashedRelative(draft, path), text);
  }
  return files;
}

async function initDraft(project: Project): Promise<void> {
  const ownHistory = join(project.draft, ".git");
  if (!entryAt(project.history)) {
    // A draft of the Python tool's has its history inside; it moves out of a command's reach.
    if (entryAt(ownHistory)?.isDirectory) Deno.renameSync(ownHistory, project.history);
    else if (entryAt(ownHistory)) {
      throw refusals.draftOfAnotherRepository(project.draft);
    } else initHistory(project);
  }
  linkHistory(project);
  if (await hasCommits(project)) return;
  const files = await firstFiles(project);
  for (const [name, text] of files) {
    if (!entryAt(join(project.draft, name))) writeAtomically(join(project.draft, name), text);
  }
  await commitFiles(project, [...files.keys()], "init draft");
}

/** Copies what git would track of `folder`. */
function copyInto({ base, draft }: Project, folder: string): void {
  const isIgnored = ignoreRules(folder);
  const wanted = [
    ...walk(
      folder,
      (sub) => sub.path !== base && !isIgnored(sub.path, true) && !holdsDependencies(sub),
    ),
  ].filter(({ name, path, isFile, isSymlink }) =>
    (isFile || isSymlink) && ![".git", TRACE_NAME].includes(name) && !isIgnored(path, false)
  );
  for (const { path, relative, isSymlink } of wanted) {
    const copy = join(draft, relative);
    Deno.mkdirSync(dirname(copy), { recursive: true });
    ifPresent(() => Deno.removeSync(copy));
    if (isSymlink) Deno.symlinkSync(Deno.readLinkSync(path), copy);
    else Deno.copyFileSync(path, copy);
  }
}

async function importFolder(
  project: Project,
  folder: string,
  watch: Pick<WrapJob, "signal" | "progress">,
): Promise<WrapTally> {
  const { draft } = project, first = await firstFiles(project);
  if (draftContents(draft).some(({ relative, isFile }) => !isFile || !first.has(relative))) {
    throw refusals.draftHasFiles(draft);
  }
  copyInto(project, folder);
  const target = { path: draft, isFolder: true, root: draft, sources: sourcesBelow(draft) };
  const tally = await wrapInPlace(target, lastingPlan(CALLS), watch);
  const files = draftContents(draft).map(({ relative }) => relative);
  await commitFiles(project, files, `import (+${tally.summary().functions_wrapped} wrapped)`);
  return tally;
}

function existingFolder(named: string, base: string): string {
  const folder = ifPresent(() => Deno.realPathSync(named));
  if (!folder || !Deno.statSync(folder).isDirectory) throw refusals.fromIsNoFolder(resolve(named));
  if (isWithin(folder, ifPresent(() => Deno.realPathSync(base)) ?? resolve(base))) {
    throw refusals.fromInsideBase(folder);
  }
  return folder;
}

/** Makes a project, or keeps the one that is there. `from` is a folder to start the draft with. */
export async function createProject(
  base: string,
  from: string | undefined,
  watch: Pick<WrapJob, "signal" | "progress">,
): Promise<{ project: Project; imported?: WrapTally }> {
  const folder = from === undefined ? undefined : existingFolder(from, base);
  if (ifPresent(() => Deno.statSync(base))?.isDirectory === false) {
    throw refusals.baseIsFile(resolve(base));
  }
  Deno.mkdirSync(base, { recursive: true });
  const project = projectAt(base);
  if (entryAt(project.draft)?.isDirectory === false) throw refusals.draftIsFile(project.draft);
  Deno.mkdirSync(project.state, { recursive: true });
  return await exclusively(project, async () => {
    await initDraft(project);
    return { project, imported: folder ? await importFolder(project, folder, watch) : undefined };
  });
}
