// Commits with the user's git, which alone knows every format that it may have given its files.
import { join } from "node:path";
import { removeTree } from "../system/files.ts";
import { git } from "../system/git.ts";
import { AUTHOR, type Committer } from "./committer.ts";
import type { Project } from "./layout.ts";

const IDENTITY = Object.fromEntries(["AUTHOR", "COMMITTER"].flatMap((role) => [
  [`GIT_${role}_NAME`, AUTHOR.name],
  [`GIT_${role}_EMAIL`, AUTHOR.email],
]));
const BYTE_FOR_BYTE = ["-c", "core.autocrlf=false", "-c", "core.safecrlf=false"];
const INDEX_ATTEMPTS = 20;

function inHistory(
  { draft, history }: Project,
  args: string[],
  more: Record<string, string> = {},
  input?: string,
): Promise<string> {
  const env = { GIT_DIR: history, GIT_WORK_TREE: draft, ...IDENTITY, ...more };
  return git([...BYTE_FOR_BYTE, ...args], { cwd: draft, env, input });
}

async function head(project: Project): Promise<string | undefined> {
  return await inHistory(project, ["rev-list", "-1", "--ignore-missing", "HEAD", "--"]) ||
    undefined;
}

async function commit(project: Project, files: string[], message: string): Promise<boolean> {
  const stage = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
  const names = files.map((file) => `${file}\0`).join(""), parent = await head(project);
  // In an index of ours, so that what the user has staged is neither committed nor lost.
  const index = join(project.state, "index");
  const apart = (args: string[], input?: string): Promise<string> =>
    inHistory(project, ["-c", "core.splitIndex=false", ...args], { GIT_INDEX_FILE: index }, input);
  for (const path of [index, `${index}.lock`]) removeTree(path);
  if (parent) await apart(["read-tree", parent]);
  await apart(stage, names);
  const tree = await apart(["write-tree"]);
  if (parent && tree === await apart(["rev-parse", `${parent}^{tree}`])) return false;

  // An editor's git may hold the user's index for a moment.
  for (let attempt = 1;; attempt++) {
    try {
      await inHistory(project, stage, {}, names);
      break;
    } catch (error) {
      if (attempt === INDEX_ATTEMPTS) throw error;
      await new Promise((resume) => setTimeout(resume, 50));
    }
  }
  const made = await apart([
    "commit-tree",
    "--no-gpg-sign",
    ...(parent ? ["-p", parent] : []),
    tree,
  ], `${message}\n`);
  await apart(["update-ref", "HEAD", made, parent ?? ""]);
  return true;
}

/** The committer for a machine that has git. */
export const committer: Committer = { head, commit };
