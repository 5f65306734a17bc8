// What a command wrote: in the copy, where users would not look, and outside, where it can do harm.
import { Buffer } from "node:buffer";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { VARIABLES } from "../format/limits.ts";
import { isWithin } from "../system/files.ts";
import { entriesOf } from "../system/surroundings.ts";
import { cacheFolder } from "../system/user_folders.ts";
import { type Found, walk } from "../system/walk.ts";
import { dependencyKind, holdsBuilds, holdsCache } from "../workspace/folder_kinds.ts";
import { isHelperPath } from "../workspace/helper_names.ts";

const MOST_LOOKED_AT = 2000, MOST_NEIGHBOURS = 500, LARGEST_READ = 1 << 27;
const OUR_WORDS = [VARIABLES.trace, "ouroboros_runtime", "OuroborosRuntime"];

/** An entry that has changed since a time. A name that cannot be looked up has not. */
function ifChanged(path: string, since: Date): Deno.FileInfo | undefined {
  try {
    const info = Deno.lstatSync(path);
    return [info.mtime, info.birthtime, info.ctime].some((time) =>
        time! > since && time! <= new Date()
      )
      ? info
      : undefined;
  } catch {
    return undefined;
  }
}

/** The files below a folder that have changed, among its first `most` entries. */
function* changedBelow(folder: string, since: Date, most: number): Generator<string> {
  for (const { path, isFile } of walk(folder, undefined, "/")) {
    if (most-- <= 0) return;
    if (isFile && ifChanged(path, since)) yield path;
  }
}

/** Relative paths of what changed in the copy. A build's or an installer's folder counts as one. */
export function writtenInCopy(copy: string, since: Date): string[] {
  const isWhole = (folder: Found): boolean => holdsBuilds(folder) || !!dependencyKind(folder);
  const written: string[] = [];
  for (const found of walk(copy, (folder) => !holdsCache(folder) && !isWhole(folder), "/")) {
    const { path, relative, isFile, isDirectory } = found;
    const isWritten = isDirectory
      ? isWhole(found) && !changedBelow(path, since, Infinity).next().done
      : isFile && ifChanged(path, since) && !isHelperPath(path);
    if (isWritten) written.push(relative.slice(1) + (isDirectory ? "/" : ""));
  }
  return written;
}

function holdsOurCode(path: string): boolean {
  try {
    if (Deno.statSync(path).size > LARGEST_READ) return false;
    const bytes = Buffer.from(Deno.readFileSync(path).buffer);
    return OUR_WORDS.some((word) => bytes.includes(word));
  } catch {
    return false;
  }
}

/**
 * Files outside the project that were built from wrapped code. The whole disk cannot be searched,
 * so it looks beside the project, and at the paths in `mentions`.
 */
export function strayBuilds(project: string, mentions: string, since: Date): string[] {
  const parent = dirname(project);
  const named = (pattern: RegExp): string[] =>
    [...mentions.matchAll(pattern)].map(([path]) => resolve(project, path));
  // What lies beside a project in the temporary folder is anyone's.
  const neighbours = (parent === tmpdir() ? [] : entriesOf(parent)).slice(0, MOST_NEIGHBOURS).map((
    { name },
  ) => join(parent, name));
  const places = [
    ...named(/(?<![\w./])(\.\.\/)+[\w@+-][\w@+.-]*/g),
    ...[...neighbours, ...named(/(?<![\w./])\/[\w@+.-]+\/[\w@+./-]+/g)].filter((path) =>
      ifChanged(path, since)
    ),
  ].filter((path) =>
    !isWithin(path, project) && !isWithin(project, path) && !/^\/(proc|sys|dev)\//.test(path)
  );
  const changed = [...new Set(places)].flatMap((path) =>
    ifChanged(path, since)?.isFile ? [path] : [...changedBelow(path, since, MOST_LOOKED_AT)]
  );
  return [...new Set(changed)]
    .filter((path) =>
      !isWithin(path, cacheFolder()) && !/\.(info|jsonl|log|txt)$/.test(path) && holdsOurCode(path)
    );
}
