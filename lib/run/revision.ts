// What the copy holds when an earlier revision is traced.
import { dirname, join } from "node:path";
import { refusals } from "../refusal.ts";
import { entryAt } from "../system/files.ts";
import { git } from "../system/git.ts";
import { ignoreRules } from "../workspace/ignore_rules.ts";
import { type Listing, listProject, type View } from "./listing.ts";
import type { Scratch } from "./scratch.ts";

/** Writes the revision's files to a folder of ours, through an index of ours. */
async function checkOut({ project, top }: Scratch, revision: string): Promise<string> {
  const folder = join(top, "checkout"), cwd = project;
  const gitFolder = await git(["rev-parse", "--absolute-git-dir"], { cwd });
  const resolve = (name: string): Promise<string> =>
    git(["rev-parse", "--verify", "--end-of-options", name], { cwd });
  const tree = await resolve(`${revision}^{commit}`).then((id) => resolve(`${id}:./`)).catch(() => {
    throw refusals.noSuchRevision(revision, project);
  });
  Deno.mkdirSync(folder, { recursive: true });
  const settings = ["core.splitIndex", "core.sparseCheckout", "submodule.recurse"]
    .flatMap((name) => ["-c", `${name}=false`]);
  await git([...settings, "read-tree", "--reset", "-u", tree], {
    cwd: folder,
    env: { GIT_DIR: gitFolder, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(top, "index") },
  });
  return folder;
}

/**
 * The revision's files, with what git does not keep taken from `present`: dependencies, submodules
 * and ignored files, though no build of the present code.
 */
export async function listRevision(
  scratch: Scratch,
  view: View,
  present: Listing,
  revision: string,
  keepCurrent: (relative: string) => boolean = () => false,
): Promise<Listing> {
  const { listing } = listProject({ ...view, project: await checkOut(scratch, revision) });
  for (const wanted of listing.values()) if (wanted.kind === "file") wanted.standing = "tracked";
  const isIgnored = ignoreRules(scratch.project), submodules = new Set<string>();
  const hasFolder = (folder: string): boolean => {
    if (folder === ".") return true;
    if (!listing.has(folder) && hasFolder(dirname(folder))) listing.set(folder, { kind: "folder" });
    return listing.get(folder)?.kind === "folder";
  };
  for (const [relative, wanted] of present) {
    const isInSubmodule = submodules.has(dirname(relative)) ||
      (wanted.kind === "folder" && !!entryAt(join(scratch.project, relative, ".git")));
    if (isInSubmodule) submodules.add(relative);
    const isUntracked = isInSubmodule ||
      (wanted.kind === "file"
        ? wanted.standing === "dependency" || (wanted.standing === "ignored" && !wanted.isInBuild)
        : wanted.kind === "link" &&
          (wanted.target === join(view.originalAt, relative) ||
            isIgnored(join(scratch.project, relative), false)));
    const isKept = wanted.kind === "file" && wanted.standing !== "ignored" &&
      keepCurrent(relative) &&
      listing.get(relative)?.kind !== "folder";
    const isTaken = isKept || (isUntracked && !listing.has(relative));
    if (isTaken && hasFolder(dirname(relative))) listing.set(relative, wanted);
  }
  return listing;
}
