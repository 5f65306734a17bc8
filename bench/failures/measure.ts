// What `why` makes of one bug, beside the plain tests and plain Ochiai.
import { join } from "node:path";
import { entryAt, removeTree } from "../../lib/system/files.ts";
import { sourceOf } from "../../lib/trace/index/details.ts";
import { withTrace } from "../../lib/trace/index/open.ts";
import type { Trace } from "../../lib/trace/index/trace.ts";
import { inquire } from "../../lib/trace/query/suspects/inquiry.ts";
import { type Ranking, rankSuspects } from "../../lib/trace/query/suspects/rank.ts";
import { callProgram } from "../../lib/system/programs.ts";
import { timed, TOOL } from "../measuring.ts";
import { type Bug, type Faulty, faultyText, type Project, runTests, treeOf } from "./bugs.ts";
import { expectedRank, fauxpyRank } from "./fauxpy.ts";
import { WORK } from "./releases.ts";

/** The figures of one bug. A rank is from 1, and absent if the function is not listed. */
export interface Result {
  /** The faulty function is named in neither the plain output nor the failing tests' text. */
  isFar: boolean;
  rank?: number;
  ochiaiRank?: number;
  fauxpyRank?: number;
  /** A line at which the function differs from the release is in the text. */
  isShown: boolean;
  characters: { plain: number; why: number };
  seconds: { plain: number; why: number };
}

/** Where a bug's trace and texts are kept. */
export function folderOf(project: Project, bug: Bug): string {
  return join(
    WORK,
    "results",
    `${project.package}-${bug.file}-${bug.function}`.replace(/\W+/g, "-"),
  );
}

/** Ranks a kept trace again, and tells which suspects lie in the faulty function. */
export function rankingOf<T>(
  folder: string,
  bug: Bug,
  { range: [first, last] }: Faulty,
  use: (ranking: Ranking, isFaulty: boolean[], trace: Trace) => T,
): Promise<T> {
  return withTrace(join(folder, "why.info"), undefined, async (trace) => {
    const ranking = await rankSuspects(trace, await inquire(trace));
    const isFaulty = ranking.suspects.map((suspect) => trace.definitionOf(suspect))
      .map(({ file, line }) => file === bug.file && first <= line! && line! <= last);
    return use(ranking, isFaulty, trace);
  });
}

/** Runs the plain tests and `why` on a bug, and keeps what they leave. */
export async function measure(project: Project, bug: Bug, withFauxpy: boolean): Promise<Result> {
  const { tree, command } = await treeOf(project), faulty = await faultyText(project, bug);
  const folder = folderOf(project, bug);
  removeTree(folder);
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(join(tree, bug.file), faulty.text);
  let plain = "", text = "";
  const why = [
    ...TOOL.slice(1),
    "why",
    "--timeout",
    "120",
    "--trace",
    join(folder, "why.info"),
    "--",
  ];
  const seconds = {
    why: await timed(async () => {
      text = (await callProgram(TOOL[0], [...why, ...command], { cwd: tree })).stdout;
    }),
    plain: await timed(async () => plain = await runTests(command, tree)),
  };
  Deno.writeTextFileSync(join(folder, "why.txt"), text);
  const isShown = faulty.changed.some((line) => {
    const code = faulty.text.split("\n")[line - 1].trim().slice(0, 40);
    return text.split("\n").some((shown) => parseInt(shown) === line && shown.includes(code));
  });
  const ranks = await rankingOf(folder, bug, faulty, ({ suspects, histories }, isFaulty, trace) => {
    const testText = histories.flatMap(({ moments }) => moments.filter((each) => each.isTestCode))
      .flatMap(({ call }) => [...sourceOf(trace, call)?.lines.values() ?? []]);
    const [own, owner] = bug.function.match(/\w+/g)!.reverse();
    const name = /^(__init__|constructor)$/.test(own) ? owner : own;
    return {
      isFar: !new RegExp(`\\b${name}\\b`).test([plain, ...testText].join("\n")),
      rank: isFaulty.indexOf(true) + 1 || undefined,
      ochiaiRank: expectedRank(suspects.map(({ ochiai }) => ochiai), isFaulty),
    };
  });
  const result = {
    ...ranks,
    fauxpyRank: withFauxpy ? await fauxpyRank(command, tree, bug, faulty) : undefined,
    isShown,
    characters: { plain: plain.length, why: text.length },
    seconds,
  };
  Deno.writeTextFileSync(join(folder, "result.json"), JSON.stringify(result));
  return result;
}

/** The figures that the last measurement of a bug left. */
export function keptResult(project: Project, bug: Bug): Result | undefined {
  const path = join(folderOf(project, bug), "result.json");
  return entryAt(path) && JSON.parse(Deno.readTextFileSync(path));
}
