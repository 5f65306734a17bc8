// Brings `clean` up to date: all at once, and touching only what we put there.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename, dirname, join } from "node:path";
import { refusals } from "../refusal.ts";
import {
  ancestry,
  entryAt,
  ifPresent,
  isWithin,
  removeEmptyFolders,
  removeTree,
  writeAtomically,
} from "../system/files.ts";
import { walk } from "../system/walk.ts";
import type { Project } from "./layout.ts";
import type { Item, LeftOut } from "./release.ts";

/** For each path that we put in `clean`, the digests that it may have if nobody has edited it. */
type Published = Map<string, string[]>;

interface Changes {
  writes: Map<string, Item>;
  removals: string[];
}

async function digestOf(item: Item): Promise<string> {
  const hash = createHash("sha256");
  if ("link" in item) hash.update(`link to ${item.link}`);
  else {for await (const chunk of item.bytes ? [item.bytes] : createReadStream(item.from)) {
      hash.update(chunk);
    }}
  return hash.digest("hex");
}

/** The digest of what is at a path in `clean`; nothing if the place is free. */
async function digestAt(
  path: string,
  clean: string,
  leaving: string[],
): Promise<string | undefined> {
  const above = ancestry(dirname(path)).filter((folder) =>
    folder !== clean && isWithin(folder, clean)
  );
  const obstacle = above.findLast((folder) => entryAt(folder)?.isDirectory === false);
  if (obstacle) return leaving.includes(obstacle) ? undefined : "behind a file or link";
  const entry = entryAt(path);
  if (!entry) return undefined;
  if (entry.isSymlink) return await digestOf({ link: Deno.readLinkSync(path) });
  if (entry.isFile) return await digestOf({ from: path, mode: 0 });
  const inside = entry.isDirectory ? [...walk(path)].filter((found) => !found.isDirectory) : [];
  return inside.length && inside.every((found) => leaving.includes(found.path))
    ? undefined
    : "no file";
}

function apply({ writes, removals }: Changes, folder: string): void {
  for (const relative of removals) {
    Deno.removeSync(join(folder, relative));
    removeEmptyFolders(dirname(join(folder, relative)), folder);
  }
  for (const [relative, item] of writes) {
    const path = join(folder, relative);
    Deno.mkdirSync(dirname(path), { recursive: true });
    // Never in place: the file is shared with the other tree.
    removeTree(path);
    if ("link" in item) Deno.symlinkSync(item.link, path);
    else {
      if (item.bytes) Deno.writeFileSync(path, item.bytes);
      else Deno.copyFileSync(item.from, path);
      if (Deno.build.os !== "windows") Deno.chmodSync(path, item.mode);
    }
  }
}

/** Makes `twin` a tree with the same files as `folder`, by hard links where the disk has them. */
function makeTwin(folder: string, twin: string): void {
  Deno.mkdirSync(twin);
  for (const { path, relative, isDirectory, isSymlink } of entryAt(folder) ? walk(folder) : []) {
    const copy = join(twin, relative);
    if (isDirectory) Deno.mkdirSync(copy, { mode: entryAt(path)!.mode ?? undefined });
    else if (isSymlink) Deno.symlinkSync(Deno.readLinkSync(path), copy);
    else {
      try {
        Deno.linkSync(path, copy);
      } catch {
        Deno.copyFileSync(path, copy);
      }
    }
  }
}

function siblings(clean: string): { twin: string; aside: string } {
  const named = (role: string): string =>
    join(dirname(clean), `.${basename(clean)}.ouroboros-${role}`);
  return { twin: named("next"), aside: named("aside") };
}

/** Tidies up after a kill. Whichever whole tree is there becomes `clean`. */
function recover(clean: string): void {
  const { twin, aside } = siblings(clean);
  if (!entryAt(clean) && entryAt(aside)) Deno.renameSync(entryAt(twin) ? twin : aside, clean);
  removeTree(twin);
  removeTree(aside);
}

/**
 * A twin with the changes takes the place of `clean` while the real folder gets them too. So
 * `clean` is whole at every moment, and is still the folder that the user's shell is in.
 */
function applyAtOnce(changes: Changes, clean: string): void {
  const { twin, aside } = siblings(clean);
  makeTwin(clean, twin);
  apply(changes, twin);
  if (!entryAt(clean)) return Deno.renameSync(twin, clean);
  Deno.renameSync(clean, aside);
  Deno.renameSync(twin, clean);
  apply(changes, aside);
  Deno.renameSync(clean, twin);
  Deno.renameSync(aside, clean);
  removeTree(twin);
}

/** Puts `items` in `clean` and takes out what we put there before and has left the draft. */
export async function publish(
  project: Project,
  items: Map<string, Item>,
): Promise<{ synced: string[]; removed: string[]; skipped: LeftOut[] }> {
  const clean = ifPresent(() => Deno.realPathSync(project.clean)) ?? project.clean;
  if (entryAt(clean)?.isDirectory === false) throw refusals.cleanIsNoFolder(clean);
  recover(clean);
  const ledger = join(project.state, "published.json");
  const save = (published: Published): void =>
    writeAtomically(ledger, JSON.stringify([...published]));
  const before: Published = new Map(
    JSON.parse(ifPresent(() => Deno.readTextFileSync(ledger)) ?? "[]"),
  );
  const isOurs = (relative: string, digest = ""): boolean =>
    !!before.get(relative)?.includes(digest);

  const changes: Changes = { writes: new Map(), removals: [] };
  for (const relative of before.keys()) {
    if (items.has(relative)) continue;
    if (isOurs(relative, await digestAt(join(clean, relative), clean, []))) {
      changes.removals.push(relative);
    }
  }
  const leaving = changes.removals.map((relative) => join(clean, relative));
  const after: Published = new Map(), synced: string[] = [], skipped: LeftOut[] = [];
  for (const [relative, item] of items) {
    const path = join(clean, relative);
    const [wanted, found] = [await digestOf(item), await digestAt(path, clean, leaving)];
    const ours = !found || isOurs(relative, found);
    if (!ours && found !== wanted) {
      const reason =
        "clean has its own or an edited version, which was kept; delete it to get the draft's";
      skipped.push({ path: relative, reason });
      continue;
    }
    const sameMode = "link" in item || item.mode === ((entryAt(path)?.mode ?? item.mode) & 0o777);
    if (ours && (found !== wanted || !sameMode)) changes.writes.set(relative, item);
    if (ours || before.has(relative)) after.set(relative, [wanted]);
    synced.push(relative);
  }

  // Until the change is through, either version of a file counts as ours.
  const either = [...after].map((
    [path, digests],
  ) => [path, [...digests, ...before.get(path) ?? []]]);
  save(new Map([...before, ...either as [string, string[]][]]));
  if (changes.writes.size || changes.removals.length || !entryAt(clean)) {
    applyAtOnce(changes, clean);
  }
  save(after);
  return { synced, removed: changes.removals, skipped };
}
