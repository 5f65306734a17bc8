import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Refusal, refusals } from "../refusal.ts";
import { ancestry, entryAt, ifPresent, isWithin, removeTree } from "../system/files.ts";
import { TRACE_NAME } from "../format/limits.ts";

/** The folders of a project. A command may change `draft` and `cache`, and nothing else. */
export interface Project {
  base: string;
  draft: string;
  clean: string;
  /** The tool's own records. */
  state: string;
  /** The git directory. It lies outside the draft, so a command can neither wipe it nor add hooks. */
  history: string;
  cache: string;
  trace: string;
}

/** The folders of the project at `base`, which must exist. */
export function projectAt(base: string): Project {
  const real = Deno.realPathSync(base);
  const draft = join(real, "draft"), state = join(real, ".ouroboros");
  return {
    base: real,
    draft,
    clean: join(real, "clean"),
    state,
    history: join(state, "history.git"),
    cache: join(state, "cache"),
    trace: join(draft, TRACE_NAME),
  };
}

/** Makes the draft's `.git` our link to the history again, whatever a command left there. */
export function linkHistory({ draft, history, state }: Project): void {
  const link = join(draft, ".git");
  const target = Deno.build.os === "windows" ? history : relative(draft, history);
  if (entryAt(link)?.isSymlink && Deno.readLinkSync(link) === target) return;
  Deno.mkdirSync(draft, { recursive: true });
  // A repository that someone started in its place may hold work.
  if (entryAt(link)?.isDirectory) Deno.renameSync(link, join(state, `displaced-${Date.now()}.git`));
  removeTree(link);
  Deno.symlinkSync(target, link, Deno.build.os === "windows" ? { type: "junction" } : undefined);
}

/** The project at `base`, which `create_project` must have made. */
export function openProject(base: string): Project {
  const project = ifPresent(() => projectAt(base));
  if (project && entryAt(project.history)) return project;
  throw refusals.noProject(resolve(base));
}

function namesGit(path: string): boolean {
  // File systems that ignore case, or a final dot or space, lead to .git by other spellings too.
  return path.split(/[\\/]/).some((part) => /^(\.git[. ]*|git~1)$/i.test(part));
}

/** The real path of `named` in the draft. Refuses one that leaves it or enters .git, by any way. */
export function resolveInDraft({ draft }: Project, named: string): string {
  const refusal = (why: string): Refusal => refusals.badDraftPath(named, why);
  if (named.includes("\0") || isAbsolute(named)) throw refusal("is not a relative path");
  const path = resolve(draft, named);
  if (!isWithin(path, draft)) throw refusal("leaves the draft");
  if (namesGit(relative(draft, path))) throw refusal("is inside .git");

  const existing = ancestry(path).find(entryAt)!;
  const real = ifPresent(() => Deno.realPathSync(existing));
  if (!real) throw refusal("goes through a link that leads nowhere");
  const resolved = join(real, relative(existing, path));
  if (!isWithin(resolved, draft)) throw refusal("leaves the draft through a link");
  if (namesGit(relative(draft, resolved))) throw refusal("is inside .git");
  if (existing !== path && !entryAt(real)!.isDirectory) throw refusal("goes through a file");
  if (named.endsWith("/") || named.endsWith(sep) || entryAt(resolved)?.isFile === false) {
    throw refusal("is a folder or a special file");
  }
  return resolved;
}
