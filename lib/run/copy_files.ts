// Copies the files that changed, with times that make a build redo just what it must.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { entryAt, stampOf } from "../system/files.ts";
import { pacer } from "../system/pacing.ts";
import type { Copied, Prepared } from "./ledger.ts";
import type { WantedFile } from "./listing.ts";
import { isBuilt, mirrorFile } from "./mirror.ts";

/** What to copy, and what is there. */
export interface Copying {
  copy: string;
  files: [string, WantedFile][];
  selected: Set<string>;
  known: Map<string, Copied>;
  /** What builds made in the copy is still good to go on from. */
  keepsBuilds: boolean;
  wrapHolds(relative: string, prepared: Prepared): boolean;
}

/** More than the coarsest clock of a file system. */
const CLEARLY_OLDER_MS = 3000;

/** Deno gives the time of a file's last change in whole seconds, and a disk may round to two. */
const UNSETTLED_MS = 2000;
const LARGEST_DIGESTED = 1 << 24;

function digestOf({ from, info }: WantedFile): string | undefined {
  try {
    if (info.size > LARGEST_DIGESTED) return undefined;
    return createHash("sha1").update(Deno.readFileSync(from)).digest("base64");
  } catch {
    return undefined;
  }
}

/** Whether the user's own build may have made a file, from the plain sources. */
function mayBeBuilt(relative: string, { standing, isInBuild, from }: WantedFile): boolean {
  if (standing === "dependency" || standing === "package") return false;
  if (isInBuild && standing !== "tracked") return true;
  // Logs, and what editors and other tools keep hidden, change all the time.
  const isRecord = /\.log$|(^|\/)\./.test(relative);
  return (standing === "ignored" && !isRecord) || isBuilt(from);
}

/** Whether the command's version of a project's file serves the next build better than the user's. */
function isRebuilt({ standing, isInBuild }: WantedFile, path: string): boolean {
  return (standing === "ignored" || standing === "untracked") && (isInBuild || isBuilt(path));
}

function setTime(path: string, time: Date, copied: Copied): void {
  if (!entryAt(path)) return;
  Deno.utimeSync(path, time, time);
  copied.copy = stampOf(entryAt(path));
}

/** Gives the new stamps. A selected source that is not `prepared` awaits wrapping. */
export async function copyFiles(
  { copy, files, selected, known, keepsBuilds, wrapHolds }: Copying,
): Promise<Map<string, Copied>> {
  const settledBy = new Date(Date.now() - UNSETTLED_MS);
  const copied = new Map<string, Copied>(), pace = pacer(), toRebuild: string[] = [];
  let oldestWrapped = Date.now(), hasUnknownBuilt = false;
  for (const [relative, wanted] of files) {
    await pace();
    const path = `${copy}/${relative}`, before = known.get(relative), found = entryAt(path);
    const source = stampOf(wanted.info) + (wanted.rename ? " moved" : ""),
      isSelected = selected.has(relative);
    const wasRewritten = stampOf(found) !== (before?.copy ?? "");
    const digest = (wanted.info.ctime ?? wanted.info.mtime)! > settledBy
      ? digestOf(wanted)
      : undefined;
    const isCurrent = before?.source === source &&
      (!before.digest || before.digest === (digest ?? digestOf(wanted))) &&
      (isSelected
        ? !wasRewritten && before.prepared && wrapHolds(relative, before.prepared)
        : !before.prepared && (!wasRewritten || (keepsBuilds && found && isRebuilt(wanted, path))));
    if (isCurrent) {
      copied.set(relative, { ...before, digest });
      if (isSelected) oldestWrapped = Math.min(oldestWrapped, found?.mtime?.getTime() ?? 0);
      continue;
    }
    // A build must see a source as new whenever its wrapping comes or goes.
    const isSource = isSelected || before?.prepared;
    mirrorFile(wanted, path, (isSource ? undefined : wanted.info.mtime) ?? new Date());
    copied.set(relative, { source, digest, copy: stampOf(entryAt(path)) });
    if (isSource || !mayBeBuilt(relative, wanted)) continue;
    if (wasRewritten) toRebuild.push(relative);
    else hasUnknownBuilt = true;
  }

  // What a command has made before, it can make again, and need only find it out of date. Anything
  // else may be a build's input as well, and keeps its time; then the sources have to be newer.
  const older = new Date(oldestWrapped - CLEARLY_OLDER_MS), now = new Date();
  for (const relative of toRebuild) {
    const path = join(copy, relative);
    if (entryAt(path)?.mtime! > older) setTime(path, older, copied.get(relative)!);
  }
  for (const [relative, file] of hasUnknownBuilt ? copied : []) {
    if (selected.has(relative)) setTime(join(copy, relative), now, file);
  }
  return copied;
}
