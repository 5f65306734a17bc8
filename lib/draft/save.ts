import { slashedRelative, writeAtomically } from "../system/files.ts";
import { recordChange } from "./history.ts";
import { type Project, resolveInDraft } from "./layout.ts";

/** Contents by absolute path, in the order to write them. */
export type Saves = Map<string, Uint8Array | string>;

/** Writes files of the draft as one commit, and tells whether that changed anything. */
export function saveFiles(project: Project, saves: Saves, subject: string): Promise<boolean> {
  const named = [...saves].map(([path, content]) => ({
    name: slashedRelative(project.draft, path),
    content,
  }));
  return recordChange(project, named.map(({ name }) => name), subject, () => {
    // Resolved at the last moment, since a running command may have moved things meanwhile.
    for (const { name, content } of named) {
      writeAtomically(resolveInDraft(project, name), content, { staging: project.state });
    }
  });
}
