import { dirname, join } from "node:path";
import type { Helper } from "../instrument/language.ts";
import { isWrapped } from "../instrument/reverse.ts";
import { mayBeWrapped } from "../instrument/source_bytes.ts";
import { sourceOf } from "./wrap_sources.ts";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { entryAt, removeEmptyFolders, writeAtomically } from "../system/files.ts";
import { walk } from "../system/walk.ts";
import { entriesOf } from "../system/surroundings.ts";
import { BYTECODE_FOLDERS, holdsDependencies } from "./folder_kinds.ts";
import { isHelperPath, isHelperText } from "./helper_names.ts";
import { languageOfPath, readSourceFile } from "./source_files.ts";

/** Whether a file is a helper that some release of ours wrote. */
export function isOurHelper(path: string): boolean {
  return isHelperPath(path) && entryAt(path)?.isFile === true &&
    isHelperText(Deno.readTextFileSync(path));
}

/** Whether a helper has to be written. Refuses if a file of the user's stands in its place. */
export function needsWriting({ path, text }: Helper): boolean {
  if (!entryAt(path)) return true;
  if (!isOurHelper(path)) throw refusals.helperPlaceTaken(path);
  return Deno.readTextFileSync(path) !== text;
}

/** Writes helpers that are missing or out of date. `installed` spares looking at one twice. */
export function installHelpers(helpers: Helper[], installed: Set<string> = new Set()): void {
  const fresh = helpers.filter(({ path }) => !installed.has(path));
  for (const { path, text } of fresh.filter(needsWriting)) writeAtomically(path, text);
  for (const { path } of fresh) installed.add(path);
}

/** The paths of the helpers that a file needs, if it is wrapped. */
async function helpersUsedBy(path: string, root?: string): Promise<string[]> {
  const source = await orRefusal(() => readSourceFile(path, root));
  if (source instanceof Refusal || !mayBeWrapped(source.text)) return [];
  const { language } = await languageOfPath(path)!.load();
  return await isWrapped(language, source)
    ? language.helpers(sourceOf(language, source)).map(({ path }) => path)
    : [];
}

/** Everything below a folder that could be the user's, git-ignored files too. */
function filesBelow(folder: string): string[] {
  return [...walk(folder, (found) => !holdsDependencies(found))]
    .filter(({ isFile }) => isFile)
    .map(({ path }) => path);
}

/** The helpers that lie below a folder. */
export function helpersBelow(folder: string): string[] {
  return filesBelow(folder).filter(isOurHelper);
}

function removeHelper(path: string): void {
  Deno.removeSync(path);
  const folder = dirname(path);
  for (const bytecode of BYTECODE_FOLDERS.map((name) => join(folder, name))) {
    for (const { name } of entriesOf(bytecode)) {
      if (isHelperPath(name)) Deno.removeSync(join(bytecode, name));
    }
    removeEmptyFolders(bytecode, folder);
  }
  if (isHelperPath(join(folder, "any"))) removeEmptyFolders(folder, dirname(folder));
}

/** A helper that stays, and the first wrapped file found to need it. */
export interface KeptHelper {
  path: string;
  used_by: string;
}

/** Removes each candidate that no wrapped source uses, and says what became of each. */
export async function removeUnusedHelpers(
  candidates: Pick<Helper, "path" | "serves">[],
  root?: string,
): Promise<{ removed: string[]; kept: KeptHelper[] }> {
  const kept: KeptHelper[] = [];
  const unused = new Set([...new Set(candidates.map(({ path }) => path))].filter(isOurHelper));
  const folders = new Set(candidates.map(({ serves }) => serves));
  for (const path of new Set([...folders].flatMap(filesBelow))) {
    if (!unused.size) break;
    if (!languageOfPath(path)) continue;
    for (const used of await helpersUsedBy(path, root)) {
      if (unused.delete(used)) kept.push({ path: used, used_by: path });
    }
  }
  unused.forEach(removeHelper);
  return { removed: [...unused].sort(), kept };
}
