import type { Entry } from "./entry.ts";

/** Refusals to copy a project or to start a command. */
export const commands = {
  dirIsNoFolder: (dir: string) => [`${dir} is not a folder.`, "Give the project's folder as dir."],
  projectHoldsCache: (
    project: string,
  ) => [
    `${project} holds the cache folder that its copy would go in.`,
    "Give the project's own folder as dir, or set XDG_CACHE_HOME to a folder outside it.",
  ],
  projectTooLarge: (
    project: string,
    mostFiles: number,
    reachedAt: string,
  ) => [
    `${project} is too large to copy: over ${mostFiles} files or 4 GiB, reached at ${reachedAt}.`,
    "Name its data and build folders in link, or give a smaller dir.",
  ],
  noSuchPackage: (
    name: string,
    project: string,
  ) => [
    `No package ${name} is installed as source for ${project}.`,
    "Give the name that the code imports it by, and install it first.",
  ],
  packageNotCopied: (
    installedAt: string,
    label: string,
  ) => [
    `The package at ${installedAt} cannot be copied to ${label}.`,
    "Install it again, or leave it out.",
  ],
  noGit: () => ["This takes git, which is not on PATH.", "Install it."],
  gitFailed: (
    folder: string | undefined,
    why: string,
  ) => [`git failed in ${folder}: ${why}`, "Mend that and try again."],
  noSuchRevision: (
    revision: string,
    project: string,
  ) => [`${revision} is no git revision of ${project}.`, "Name a commit, branch or tag."],
  malformedWatch: (
    watch: string,
  ) => [`${watch} is no watch.`, "Write NAME:EXPRESSION on one line, as in total:n*2."],
  watchDoesNotBuild: (
    name: string,
    expressions: string[],
    why: string,
  ) => [
    `The watch ${expressions.map((each) => `'${name}:${each}'`).join(" or ")} ${why}.`,
    "Correct the expression.",
  ],
  badTraceName: (
    path: string,
  ) => [`${path} cannot be the trace.`, "Name a file that ends in .info or .jsonl."],
  tracePlaceTaken: (
    path: string,
  ) => [`${path} holds something other than a trace.`, "Name another file."],
  noSuchProgram: (name: string, isPath: boolean) => [
    `The program "${name}" was not found${isPath ? "" : " on PATH"}.`,
    /\s/.test(name)
      ? 'Give the program and each argument as separate words, or use ["sh", "-c", "…"].'
      : isPath
      ? "Check the path, and that the file is executable."
      : "Install it, or give its path.",
  ],
  noSuchWritable: (
    path: string,
  ) => [`--allow-write names ${path}, which does not exist.`, "Create it first."],
  noConfinement: () => [
    "Commands cannot be confined here: that takes bubblewrap, or Landlock (Linux 5.13, and Deno's " +
    "--allow-ffi), or macOS's sandbox-exec.",
    "To run without, the user must pass --unconfined to the command or to `ouroboros mcp`.",
  ],
  bubblewrapFailed: (
    why: string,
  ) => [`The command could not be confined (${why}).`, "See --landlock."],
  landlockFailed: (
    why: string,
  ) => [`The command could not be confined: ${why}.`, "Install bubblewrap, or see --unconfined."],
} satisfies Record<string, Entry>;
