// FauxPy's spectrum-based ranking of functions, by its Ochiai scores.
import { dirname, join } from "node:path";
import { entryAt, ifPresent, removeTree } from "../../lib/system/files.ts";
import { type Bug, type Faulty, runTests } from "./bugs.ts";

/** The rank to expect for a faulty function if ties are broken by chance. */
export function expectedRank(scores: number[], isFaulty: boolean[]): number | undefined {
  const best = Math.max(...scores.filter((_, at) => isFaulty[at]));
  const others = scores.filter((_, at) => !isFaulty[at]).map((score) => score - best);
  const [above, tied] = [others.filter((d) => d > 1e-9), others.filter((d) => Math.abs(d) <= 1e-9)];
  return isFaulty.includes(true) ? 1 + above.length + tied.length / 2 : undefined;
}

/** Where FauxPy ranks the faulty function; far down if it does not list it, and nothing if it fails. */
export async function fauxpyRank(
  command: string[],
  tree: string,
  { file }: Bug,
  { range: [first, last] }: Faulty,
): Promise<number | undefined> {
  const source = /^(src\/)?[^/]+\//.exec(file)?.[0] ?? file;
  // It refuses to exclude a folder that is not there.
  const tests = ["tests", "test", `${source}tests`].filter((name) => entryAt(join(tree, name)));
  const options = ["--src", source, "--exclude", `[${tests}]`, "--granularity", "function"];
  // Its coverage library warns, which some projects make an error.
  options.push("-o", "filterwarnings=");
  await runTests([...command.with(command.indexOf("no:fauxpy"), "no:nothing"), ...options], tree);
  // Its report is a new folder beside the project.
  const report = [...Deno.readDirSync(dirname(tree))].map(({ name }) => join(dirname(tree), name))
    .find((path) => path.includes("FauxPyReport"));
  if (!report) return undefined;
  const scores = ifPresent(() => Deno.readTextFileSync(join(report, "Scores_Ochiai.csv")));
  removeTree(report);
  if (!scores) return undefined;
  const rows = scores.trim().split(/\r?\n/)
    .flatMap((row) => [/^(.*?)::.*::(\d+)::\d+,(.*)$/.exec(row) ?? []]).filter(([row]) => row);
  const isFaulty = rows.map(([, path, line]) =>
    path.endsWith(file) && first <= +line && +line <= last
  );
  return expectedRank(rows.map((row) => Number(row[3])), isFaulty) ?? Number.MAX_SAFE_INTEGER;
}
