import fs from "node:fs";
import { join } from "node:path";
import git from "isomorphic-git";
import { entryAt, ifPresent, removeTree, writeAtomically } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { linkHistory, type Project, resolveInDraft } from "./layout.ts";

const AUTHOR = { name: "Ouroboros", email: "ouroboros@localhost" };

/** isomorphic-git writes in place; a kill must not tear the index or a ref. */
const atomicFs = {
  promises: {
    ...fs.promises,
    writeFile: (path: string, content: Uint8Array | string): Promise<void> =>
      Promise.resolve(writeAtomically(path, content)),
  },
};

/** Makes an empty repository for the draft. */
export async function initHistory({ draft, history }: Project): Promise<void> {
  const unfinished = `${history}.new`;
  removeTree(unfinished);
  const repository = { fs: atomicFs, dir: draft, gitdir: unfinished };
  await git.init({ ...repository, defaultBranch: "main" });
  if (Deno.build.os !== "windows") {
    // isomorphic-git starts from the settings that suit a browser.
    await git.setConfig({ ...repository, path: "core.filemode", value: true });
    await git.setConfig({ ...repository, path: "core.symlinks", value: true });
    await git.setConfig({ ...repository, path: "core.ignorecase", value: false });
  }
  Deno.renameSync(unfinished, history);
}

/** Whether the history has a commit. */
export function hasCommits({ history }: Project): Promise<boolean> {
  return git.resolveRef({ fs: atomicFs, gitdir: history, ref: "HEAD" }).then(
    () => true,
    () => false,
  );
}

/** Commits these files of the draft as they stand, and tells whether that changed anything. */
export async function commitFiles(
  project: Project,
  files: string[],
  subject: string,
): Promise<boolean> {
  const repository = { fs: atomicFs, dir: project.draft, gitdir: project.history, cache: {} };
  // A file may now stand where a folder was committed, or the other way round.
  const wanted = new Set(files);
  const folders = new Set(files.flatMap(foldersAbove));
  const gone = new Set(files.filter((file) => !entryAt(join(project.draft, file))));
  for (const filepath of await git.listFiles(repository)) {
    const clashes = folders.has(filepath) ||
      foldersAbove(filepath).some((path) => wanted.has(path));
    if (clashes || gone.has(filepath)) await git.remove({ ...repository, filepath });
  }
  const present = files.filter((file) => !gone.has(file));
  await git.add({ ...repository, filepath: present, force: true, parallel: false });

  const commit = { ...repository, message: `ouroboros: ${subject}`, author: AUTHOR };
  const treeOf = async (oid: string): Promise<string> =>
    (await git.readCommit({ ...repository, oid })).commit.tree;
  const oid = await git.commit({ ...commit, noUpdateBranch: true });
  const head = await hasCommits(project) && await git.resolveRef({ ...repository, ref: "HEAD" });
  if (head && await treeOf(head) === await treeOf(oid)) return false;
  const ref = await git.currentBranch({ ...repository, fullname: true }) ?? "HEAD";
  await git.writeRef({ ...repository, ref, value: oid, force: true });
  return true;
}

function foldersAbove(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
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
