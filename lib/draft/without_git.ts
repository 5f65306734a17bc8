import fs from "node:fs";
import { join } from "node:path";
import git from "isomorphic-git";
import { entryAt, writeAtomically } from "../system/files.ts";
import { AUTHOR, type Committer } from "./committer.ts";
import type { Project } from "./layout.ts";

/** isomorphic-git writes in place; a kill must not tear the index or a ref. */
const atomicFs = {
  promises: {
    ...fs.promises,
    writeFile: (path: string, content: Uint8Array | string): Promise<void> =>
      Promise.resolve(writeAtomically(path, content)),
  },
};

function head({ history }: Project): Promise<string | undefined> {
  return git.resolveRef({ fs: atomicFs, gitdir: history, ref: "HEAD" }).catch(() => undefined);
}

async function commit(
  project: Project,
  files: string[],
  message: string,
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

  const details = { ...repository, message, author: AUTHOR };
  const treeOf = async (oid: string): Promise<string> =>
    (await git.readCommit({ ...repository, oid })).commit.tree;
  const oid = await git.commit({ ...details, noUpdateBranch: true });
  const parent = await head(project);
  if (parent && await treeOf(parent) === await treeOf(oid)) return false;
  const ref = await git.currentBranch({ ...repository, fullname: true }) ?? "HEAD";
  await git.writeRef({ ...repository, ref, value: oid, force: true });
  return true;
}

function foldersAbove(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
}

/** The committer for a machine that has no git. */
export const committer: Committer = { head, commit };
