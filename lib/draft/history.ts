import { join } from "node:path";
import { entryAt, ifPresent, removeTree, writeAtomically, writeChanged } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { findProgram } from "../system/programs.ts";
import type { Committer } from "./committer.ts";
import { linkHistory, type Project, resolveInDraft } from "./layout.ts";

async function committer(): Promise<Committer> {
  return (await (findProgram(["git"]) ? import("./with_git.ts") : import("./without_git.ts")))
    .committer;
}

/** Makes an empty repository for the draft, in the format that every git reads. */
export function initHistory({ history }: Project): void {
  const unfinished = `${history}.new`, hasModes = Deno.build.os !== "windows";
  removeTree(unfinished);
  for (const name of ["objects", "refs/heads"]) {
    Deno.mkdirSync(join(unfinished, name), { recursive: true });
  }
  writeChanged(unfinished, {
    HEAD: "ref: refs/heads/main\n",
    config: `[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tfilemode = ${hasModes}\n`,
  });
  Deno.renameSync(unfinished, history);
}

/** Whether the history has a commit. */
export async function hasCommits(project: Project): Promise<boolean> {
  return !!await (await committer()).head(project);
}

/** Commits these files of the draft as they stand, and tells whether that changed anything. */
export async function commitFiles(
  project: Project,
  files: string[],
  subject: string,
): Promise<boolean> {
  return await (await committer()).commit(project, files, `ouroboros: ${subject}`);
}

function pendingChange({ state }: Project): string {
  return join(state, "pending.json");
}

/** Lets `write` change these files, and commits them. If we are killed, the next change does. */
export async function recordChange(
  project: Project,
  files: string[],
  subject: string,
  write: () => void,
): Promise<boolean> {
  writeAtomically(pendingChange(project), JSON.stringify({ files, subject }));
  try {
    write();
    return await commitFiles(project, files, subject);
  } finally {
    removeTree(pendingChange(project));
  }
}

async function finishPendingChange(project: Project): Promise<void> {
  const pending = ifPresent(() => Deno.readTextFileSync(pendingChange(project)));
  if (!pending) return;
  const { files, subject }: { files: string[]; subject: string } = JSON.parse(pending);
  const written = files.filter((file) => {
    try {
      return entryAt(resolveInDraft(project, file));
    } catch {
      return false; // A command has since put a link there.
    }
  });
  if (written.length) await commitFiles(project, written, subject);
  removeTree(pendingChange(project));
}

/** Runs `work` as the only one to change the project. */
export function exclusively<T>(project: Project, work: () => Promise<T>): Promise<T> {
  return withLock(join(project.state, "lock"), async () => {
    if (entryAt(project.history)) {
      linkHistory(project);
      await finishPendingChange(project);
    }
    return await work();
  });
}
