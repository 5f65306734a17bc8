// Keeps one clangd warm for each root.
import { join } from "node:path";
import { shortHash } from "../instrument/text.ts";
import { Refusal, refusals } from "../refusal.ts";
import { entryAt, stampOf } from "../system/files.ts";
import { inTurn } from "../system/pacing.ts";
import { cacheFolder } from "../system/user_folders.ts";
import { Clangd } from "./clangd.ts";
import { findClangProgram, requireVersion } from "./programs.ts";
import type { Tree } from "./tree.ts";

/** Incoming calls came in this version. */
const OLDEST_CLANGD = 12;
const MOST_WARM = 4;

const warm = new Map<string, { clangd: Clangd; stamp: string }>();

addEventListener("unload", () => warm.forEach(({ clangd }) => clangd.stop()));

/** clangd does not notice changes on disk, so a changed tree gets a new one, which reuses the index. */
async function clangdFor(tree: Tree): Promise<Clangd> {
  const { root, files, database } = tree;
  const stamp = [...(database ? [database] : []), ...files].map((path) =>
    `${path} ${stampOf(entryAt(path))}`
  ).join();
  const known = warm.get(root);
  warm.delete(root);
  if (known?.clangd.isAlive && known.stamp === stamp) {
    return warm.set(root, known).get(root)!.clangd;
  }
  await known?.clangd.stop();

  if (!tree.units.length) throw refusals.noCFamilyFile(root);
  const program = requireVersion(
    await findClangProgram("clangd"),
    "clangd",
    OLDEST_CLANGD,
    "This tool",
  );
  // A stored index is not redone when flags or the unit of columns change, so each has its own.
  const flags = [...new Set(tree.units.map((file) => tree.argumentsFor(file).join()))].join();
  const clangd = new Clangd(
    program,
    tree,
    join(cacheFolder(), "ouroboros/clangd", shortHash(`${root}${flags} in bytes`, 8)),
  );
  warm.set(root, { clangd, stamp });
  if (warm.size > MOST_WARM) {
    const [[oldest, { clangd: idle }]] = warm;
    warm.delete(oldest);
    inTurn(`clangd ${oldest}`, () => idle.stop());
  }
  await clangd.start();
  return clangd;
}

/** Runs `use` with the tree's clangd. If that dies under it, a new one gets one more try. */
export function withClangd<T>(tree: Tree, use: (clangd: Clangd) => Promise<T>): Promise<T> {
  return inTurn(`clangd ${tree.root}`, async () => {
    for (let isRetry = false;; isRetry = true) {
      try {
        const clangd = await clangdFor(tree);
        clangd.setBusy(true);
        return await use(clangd).finally(() => clangd.setBusy(false));
      } catch (error) {
        if (error instanceof Refusal) throw error;
        await warm.get(tree.root)?.clangd.stop();
        if (isRetry) throw refusals.clangdFailed((error as Error).message);
      }
    }
  });
}
