// What has changed in a project since a git revision.
import { git } from "../system/git.ts";

/** Lines that stand in place of others. A deletion takes in the lines on both sides of it. */
export interface Hunk {
  file: string;
  from: number;
  to: number;
  /** As a diff has them, each with its `-` or `+`. */
  lines: string[];
}

/** The differences between a revision and the files as they are, by paths relative to `dir`. */
export async function editsSince(revision: string, dir: string): Promise<Hunk[]> {
  const flags = [
    "--relative",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--no-prefix",
    "-U0",
  ];
  const diff = await git(
    [
      "-c",
      "core.quotePath=false",
      "diff-index",
      "-p",
      ...flags,
      "--end-of-options",
      revision,
      "--",
    ],
    { cwd: dir },
  );
  return diff.split(/^diff --git .*\n/m).flatMap((section) => {
    const [head, ...hunks] = section.split(/^(?=@@ )/m);
    const file = /^\+\+\+ (.*?)\t?$/m.exec(head)?.[1] ?? "";
    return hunks.map((hunk) => {
      const [, from, count = "1"] = /\+(\d+)(?:,(\d+))?/.exec(hunk)!;
      const to = Number(from) + (count === "0" ? 1 : Number(count) - 1);
      const lines = hunk.split("\n").filter((line) => /^[-+]/.test(line));
      return { file, from: Number(from), to, lines };
    });
  });
}
