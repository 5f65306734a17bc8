import { Buffer } from "node:buffer";
import { relative } from "node:path";
import { CALLS, lastingPlan } from "../instrument/capture.ts";
import { checkSourceSize } from "../instrument/source_bytes.ts";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { entryAt, slashedRelative } from "../system/files.ts";
import { needsWriting } from "../workspace/helpers.ts";
import { languageOfPath, sourceFile } from "../workspace/source_files.ts";
import { wrapOne } from "../workspace/wrap_files.ts";
import { type WrapSummary, WrapTally } from "../workspace/wrap_tally.ts";
import { commitFiles, exclusively } from "./history.ts";
import { type Project, resolveInDraft } from "./layout.ts";
import { rewrapFor } from "./rewrap.ts";
import { saveFiles, type Saves } from "./save.ts";

/** What `writeDraftFile` did. */
export interface Written extends WrapSummary {
  rel_path: string;
  wrapped: boolean;
  committed: boolean;
}

const NOT_SOURCE: WrapSummary = {
  language: null,
  functions_wrapped: 0,
  already_wrapped: 0,
  skipped: [],
};

/** The files to save for `bytes` at `path`: any helpers, then the file itself, wrapped. */
async function prepare(
  project: Project,
  path: string,
  bytes: Uint8Array,
): Promise<[Saves, WrapSummary]> {
  const language = languageOfPath(path);
  if (!language) checkSourceSize(bytes.length);
  if (!language) return [new Map([[path, bytes]]), NOT_SOURCE];
  const file = await wrapOne(language, sourceFile(bytes, path, project.draft), lastingPlan(CALLS));
  const helpers = file.helpers
    .map((helper) => ({
      ...helper,
      path: resolveInDraft(project, relative(project.draft, helper.path)),
    }))
    .filter(needsWriting);
  const saves: Saves = new Map(helpers.map(({ path, text }) => [path, text]));
  return [saves.set(path, file.bytes), new WrapTally().add(file).summary()];
}

/** Saves a file in the draft, wrapped if it is source, as one commit. */
export function writeDraftFile(
  project: Project,
  named: string,
  content: string | Uint8Array,
): Promise<Written> {
  return exclusively(project, async () => {
    const path = resolveInDraft(project, named);
    const rel_path = slashedRelative(project.draft, path);
    const prepared = await orRefusal(() => prepare(project, path, Buffer.from(content)));
    if (prepared instanceof Refusal) throw refusals.nothingWritten(rel_path, prepared);
    const [saves, summary] = prepared;

    if (entryAt(path)) await commitFiles(project, [rel_path], `keep ${rel_path} as it was found`);
    const count = summary.functions_wrapped + summary.already_wrapped;
    const subject = `write ${rel_path}${summary.language ? ` (+${count} wrapped)` : ""}`;
    const committed = await saveFiles(project, saves, subject);
    await rewrapFor(project, path);
    return { rel_path, ...summary, wrapped: count > 0, committed };
  });
}
