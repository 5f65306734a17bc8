import { Buffer } from "node:buffer";
import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { entryAt } from "../system/files.ts";
import { unwrapSource } from "../workspace/in_place.ts";
import { languageOfPath, readSourceFile } from "../workspace/source_files.ts";
import { type Project, resolveInDraft } from "./layout.ts";

/** The text of a file in the draft, as it is or without our edits. */
export async function readDraftFile(
  project: Project,
  named: string,
  unwrapped: boolean,
): Promise<{ content: string; encoding?: "latin1" }> {
  const path = resolveInDraft(project, named);
  if (!entryAt(path)) throw refusals.notInDraft(named);
  const read = await orRefusal(async () => {
    const source = readSourceFile(path, project.draft);
    const { bytes } = unwrapped && languageOfPath(path) ? await unwrapSource(source) : source;
    const { encoding } = source;
    return {
      content: Buffer.from(bytes).toString(encoding),
      ...(encoding === "latin1" && { encoding }),
    };
  });
  if (read instanceof Refusal) throw refusals.inFile(named, read);
  return read;
}
