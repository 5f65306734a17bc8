import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { ancestry, entryAt, ifPresent, isWithin, slashedRelative } from "../system/files.ts";
import { gitIfAble } from "../system/git.ts";

/** What git makes of a file. A folder is ignored if git would select nothing in it. */
export type Standing = "tracked" | "untracked" | "ignored";

/** Gives the standing of a path below one folder. */
export type Standings = (path: string, isFolder: boolean) => Standing;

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
 * Goes by the .gitignore files, where git cannot be asked. Those above `top` count as well, unless
 * they exclude `top` itself, which the user has then asked for by name.
 */
function standingsByPattern(top: string): Standings {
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
  return (path, isFolder) => isIgnored(path, isFolder) ? "ignored" : "untracked";
}

/** Asks git what it selects below `top`. If that is nothing, the user has named an ignored folder. */
export function standingsBelow(top: string): Standings {
  const listed = repositoryRoot(top) &&
    gitIfAble(["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"], top);
  if (!listed) return standingsByPattern(top);
  const entries = new Map<string, Standing>(), folders = new Set<string>();
  for (const entry of listed.split("\0").filter(Boolean)) {
    const name = entry.slice(2).replace(/\/$/, "").normalize();
    entries.set(name, entry[0] === "?" ? "untracked" : "tracked");
    for (let folder = name; !folders.has(folder = dirname(folder));) folders.add(folder);
  }
  const nested = new Map<string, Standings>();
  return (path, isFolder) => {
    const name = slashedRelative(top, path).normalize();
    const standing = entries.get(name) ?? (isFolder && folders.has(name) ? "untracked" : undefined);
    if (standing) return standing;
    // A submodule or another repository is listed as one entry, and has its own say.
    let inner = dirname(name);
    while (inner !== "." && !entries.has(inner)) inner = dirname(inner);
    if (inner === ".") return "ignored";
    if (!nested.has(inner)) {
      const folder = join(top, inner);
      nested.set(
        inner,
        (entryAt(join(folder, ".git")) ? standingsBelow : standingsByPattern)(folder),
      );
    }
    return nested.get(inner)!(path, isFolder);
  };
}

/** Tells what git leaves out below `top`. */
export function ignoreRules(top: string): (path: string, isFolder: boolean) => boolean {
  const standingOf = standingsBelow(top);
  return (path, isFolder) => standingOf(path, isFolder) === "ignored";
}
