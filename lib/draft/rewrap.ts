import { basename, extname } from "node:path";
import { AS_IT_IS } from "../instrument/capture.ts";
import { LANGUAGES } from "../languages/list.ts";
import { orRefusal, Refusal } from "../refusal.ts";
import { slashedRelative } from "../system/files.ts";
import { helpersBelow, needsWriting, removeUnusedHelpers } from "../workspace/helpers.ts";
import { languageOfPath, readSourceFile, sourcesBelow } from "../workspace/source_files.ts";
import { wrapFiles } from "../workspace/wrap_files.ts";
import { commitFiles } from "./history.ts";
import type { Project } from "./layout.ts";
import { saveFiles, type Saves } from "./save.ts";

/** If `path` is a build file, wraps its language's sources again, since it decides how. */
export async function rewrapFor(project: Project, path: string): Promise<void> {
  const entry = LANGUAGES.find(({ buildFiles }) => buildFiles?.test(basename(path)));
  if (!entry) return;
  const { draft } = project;
  const isOwn = (file: string): boolean => languageOfPath(file) === entry;
  const inDraft = (file: string): string => slashedRelative(draft, file);
  const saves: Saves = new Map();
  const files = wrapFiles({
    paths: sourcesBelow(draft).filter(isOwn),
    read: (source) => readSourceFile(source, draft),
    plan: AS_IT_IS,
  });
  for await (const [source, file] of files) {
    if (file instanceof Refusal) continue;
    const helpers = await orRefusal(() => file.helpers.filter(needsWriting));
    if (helpers instanceof Refusal) continue;
    for (const helper of helpers) saves.set(helper.path, helper.text);
    if (file.text !== file.source.text) saves.set(source, file.bytes);
  }
  if (!saves.size) return;
  await saveFiles(project, saves, `wrap again for ${inDraft(path)}`);
  const helpers = helpersBelow(draft).filter((helper) => entry.extensions.includes(extname(helper)))
    .map((path) => ({ path, serves: draft }));
  const { removed } = await removeUnusedHelpers(helpers, draft);
  if (removed.length) await commitFiles(project, removed.map(inDraft), "remove unused helpers");
}
