import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { ancestry, entryAt, ifPresent, isWithin, slashedRelative } from "../system/files.ts";

/** The git work tree round a folder; for a submodule, that of the repository which holds it. */
export function repositoryRoot(folder: string): string | undefined {
  const candidates = ancestry(folder).map((path) => ({ path, git: entryAt(join(path, ".git")) }));
  return (candidates.find(({ git }) => git && !git.isFile) ?? candidates.find(({ git }) => git))
    ?.path;
}

function rulesIn(folder: string): Ignore | undefined {
  const texts = [".git/info/exclude", ".gitignore"]
    .map((name) => join(folder, name))
    // Like git, follow no link here.
    .filter((path) => entryAt(path)?.isFile)
    .map((path) => ifPresent(() => Deno.readTextFileSync(path)) ?? "");
  return texts.length ? ignore({ ignorecase: false }).add(texts.join("\n")) : undefined;
}

/**
 * Tells what the .gitignore files exclude below `top`. Those above it count as well, unless they
 * exclude `top` itself, which the user has then asked for by name.
 */
export function ignoreRules(top: string): (path: string, isFolder: boolean) => boolean {
  const chains = new Map<string, { folder: string; rules: Ignore }[]>();
  let root = repositoryRoot(top) ?? top;

  function chainOf(folder: string): { folder: string; rules: Ignore }[] {
    if (!isWithin(folder, root)) return [];
    if (!chains.has(folder)) {
      const rules = rulesIn(folder);
      const above = folder === root ? [] : chainOf(dirname(folder));
      chains.set(folder, rules ? [{ folder, rules }, ...above] : above);
    }
    return chains.get(folder)!;
  }

  function isIgnored(path: string, isFolder: boolean): boolean {
    for (const { folder, rules } of chainOf(dirname(path))) {
      const { ignored, unignored } = rules.test(
        slashedRelative(folder, path) + (isFolder ? "/" : ""),
      );
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  if (top !== root && isIgnored(top, true)) {
    root = top;
    chains.clear();
  }
  return isIgnored;
}
