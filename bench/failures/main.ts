// Prints the table of docs/why.md. See there for the commands: mine, measure, report and fit.
import { parseArgs } from "node:util";
import { faultyText, mine, type Project } from "./bugs.ts";
import { fitWeights, ranksLeftOut, type Sample } from "./fit.ts";
import { folderOf, keptResult, measure, rankingOf, type Result } from "./measure.ts";

const LIST = new URL("projects.jsonl", import.meta.url);
const { positionals: [action, ...names], values: options } = parseArgs({
  allowPositionals: true,
  options: {
    fauxpy: { type: "boolean", default: false },
    most: { type: "string", default: "12" },
    tries: { type: "string", default: "60" },
  },
});
const readList = (): Project[] =>
  Deno.readTextFileSync(LIST).trim().split("\n").map((line) => JSON.parse(line));
const chosen = readList().filter((project) =>
  !names.length || names.some((name) => project.package.includes(name) || project.language === name)
);
const bugs = chosen.flatMap((project) => (project.bugs ?? []).map((bug) => ({ project, bug })));

function row(title: string, results: Result[]): string {
  const share = (holds: (result: Result) => boolean): string =>
    `${Math.round(100 * results.filter(holds).length / results.length)}%`;
  const within = (rank: "rank" | "ochiaiRank" | "fauxpyRank"): string =>
    [1, 5].map((most) => share((result) => (result[rank] ?? Infinity) <= most)).join(" / ");
  const median = (of: (result: Result) => number): number =>
    results.map(of).sort((a, b) => a - b)[results.length >> 1];
  const both = (cost: "characters" | "seconds", digits: number): string =>
    (["why", "plain"] as const).map((side) => median((each) => each[cost][side]).toFixed(digits))
      .join(" / ");
  const hasFauxpy = results.every(({ fauxpyRank }) => fauxpyRank !== undefined);
  const cells = [title, results.length, within("rank"), within("ochiaiRank")];
  cells.push(hasFauxpy ? within("fauxpyRank") : "", share(({ isShown }) => isShown));
  return `| ${[...cells, both("characters", 0), both("seconds", 1)].join(" | ")} |`;
}

function report(): void {
  const all = bugs.flatMap(({ project, bug }) => {
    const result = keptResult(project, bug);
    return result ? [{ ...project, ...result }] : [];
  });
  const heldOut = all.filter(({ tuning }) => !tuning);
  const groups = {
    "tuning": all.filter(({ tuning }) => tuning),
    "held out": heldOut,
    "held out, far": heldOut.filter(({ isFar }) => isFar),
    "held out, large": heldOut.filter(({ large }) => large),
    "held out, those that FauxPy ran": heldOut.filter(({ fauxpyRank }) => fauxpyRank),
    ...Object.groupBy(heldOut, ({ language }) => `held out, ${language}`),
  };
  console.log(
    "| bugs | n | `why`: first / top 5 | Ochiai | FauxPy | line shown | characters: `why` / plain | seconds |",
  );
  console.log(`|${" --- |".repeat(8)}`);
  for (const [title, results] of Object.entries(groups)) {
    if (results?.length) console.log(row(title, results));
  }
}

async function fit(): Promise<void> {
  const samples: Sample[] = [];
  for (const { project, bug } of bugs) {
    if (!project.tuning || !keptResult(project, bug)) continue;
    const faulty = await faultyText(project, bug);
    await rankingOf(folderOf(project, bug), bug, faulty, ({ suspects }, isFaulty) => {
      const evidence = suspects.map((suspect) => suspect.evidence);
      samples.push({ project: project.package, evidence, isFaulty });
    });
  }
  console.log(fitWeights(samples));
  const ranks = ranksLeftOut(samples);
  const [first, five] = [1, 5].map((most) => ranks.filter((rank) => rank <= most).length);
  console.log(`Each project left out: of ${ranks.length}, ${first} first, ${five} in the top 5.`);
}

if (action === "mine") {
  for (const project of chosen.filter(({ bugs }) => !bugs)) {
    const found = await mine(project, Number(options.most), Number(options.tries));
    const list = readList().map((each) =>
      each.package === project.package ? { ...each, bugs: found } : each
    );
    Deno.writeTextFileSync(LIST, list.map((each) => `${JSON.stringify(each)}\n`).join(""));
    console.error(`${project.package}: ${found.length} bugs`);
  }
} else if (action === "fit") {
  await fit();
} else {
  for (const { project, bug } of action === "measure" ? bugs : []) {
    const result = await measure(project, bug, options.fauxpy && project.language === "python");
    console.error(`${project.package} ${bug.function} ${JSON.stringify(result)}`);
  }
  report();
}
