import { type Arm, ARMS } from "./arms.ts";
import { bootstrap } from "./bootstrap.ts";
import type { Verdict } from "./grader.ts";
import { KINDS } from "./questions.ts";
import type { Outcome } from "./trial.ts";

const COMPARED: [Arm, Arm][] = [
  ["whole", "nothing"],
  ["counted", "nothing"],
  ["digest", "nothing"],
  ["digest", "counted"],
  ["queries", "digest"],
];

/** A Markdown table, aligned so that it reads in a terminal too. */
export function table(rows: (string | number)[][]): string {
  const widths = rows[0].map((_, at) => Math.max(...rows.map((row) => `${row[at]}`.length)));
  return [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)]
    .map((row) => `| ${row.map((cell, at) => `${cell}`.padEnd(widths[at])).join(" | ")} |`)
    .join("\n");
}

function count(outcomes: Outcome[], arm: Arm, verdict?: Verdict): number {
  return outcomes.filter((one) => one.arm === arm && (!verdict || one.verdict === verdict)).length;
}

function share(outcomes: Outcome[], arm: Arm): string {
  const [right, asked] = [count(outcomes, arm, "right"), count(outcomes, arm)];
  if (asked === 0) return "-";
  const of = asked < count(outcomes, "digest") ? ` of ${asked}` : "";
  return `${Math.round(100 * right / asked)}% (${right}${of})`;
}

function armsOf(outcomes: Outcome[]): Arm[] {
  return ARMS.filter((arm) => count(outcomes, arm) > 0);
}

/** The share of right answers in each arm, by kind of question or by program. */
export function sharesTable(outcomes: Outcome[], by: "kind" | "program"): string {
  const arms = armsOf(outcomes);
  const groups = Map.groupBy(outcomes, (one): string => one[by]);
  const labels = by === "kind" ? KINDS.filter((kind) => groups.has(kind)) : [...groups.keys()];
  const row = (label: string, own: Outcome[]): (string | number)[] => [
    label,
    count(own, "digest"),
    ...arms.map((arm) => share(own, arm)),
  ];
  return table([
    [by, "questions", ...arms],
    ...labels.map((label) => row(label, groups.get(label)!)),
    row("all", outcomes),
  ]);
}

/** Each arm's right, wrong and missing answers. */
export function verdictsTable(outcomes: Outcome[]): string {
  const verdicts: Verdict[] = ["right", "wrong", "unknown"];
  return table([
    ["arm", "right", "confidently wrong", "don't know"],
    ...armsOf(outcomes).map((arm) => [arm, ...verdicts.map((one) => count(outcomes, arm, one))]),
  ]);
}

/** The differences between arms, each over the programs that have both. */
export function differencesTable(outcomes: Outcome[], seed: number): string {
  const programs = [...Map.groupBy(outcomes, (one) => one.program).values()];
  const points = (share: number): string => `${share > 0 ? "+" : ""}${(100 * share).toFixed(1)}`;
  const rows = COMPARED.flatMap(([arm, other]) => {
    const pairs = programs.filter((own) => count(own, arm) && count(own, other)).map((own) => ({
      asked: count(own, arm),
      gained: count(own, arm, "right") - count(own, other, "right"),
    }));
    if (pairs.length === 0) return [];
    const { value, low, high, counts } = bootstrap(pairs, seed);
    const interval = pairs.length > 1 ? `${points(low)} to ${points(high)}` : "-";
    return [[`${arm} - ${other}`, pairs.length, points(value), interval, counts ? "yes" : "no"]];
  });
  return table([["difference", "programs", "points", "95% interval", "counts"], ...rows]);
}

/** How long traces stand against the two targets. */
export function targets(outcomes: Outcome[]): string {
  const right = (arm: Arm): number => count(outcomes, arm, "right");
  const ratio = right("digest") / right("counted");
  const queried = right("queries") / count(outcomes, "queries");
  const met = (isMet: boolean): string => isMet ? "met" : "missed";
  return `The digest holds ${ratio.toFixed(2)} times the answers of the baseline ` +
    `(target 2: ${met(ratio >= 2)}), and with one query ${(100 * queried).toFixed(1)}% of all ` +
    `(target 95%: ${met(queried >= 0.95)}).`;
}
