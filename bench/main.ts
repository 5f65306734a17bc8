// Prints the table of docs/speed.md. Name parts to run only those: deno task bench python reading
import { measureLines } from "./lines.ts";
import { COMMANDS } from "./commands.ts";
import { ratioRow, type Row } from "./measuring.ts";
import { measureReading } from "./reading/measure.ts";
import { RECORDING } from "./recording.ts";
import { measureConfining, measureStarting } from "./starting.ts";
import { measureRun, measureWrapping } from "./wrapping.ts";

const MOST_MEGABYTES = 250;

/** By what a figure stands beside. Ten times the calls should take ten times as long, give or take. */
function readingTarget(what: string, beside: string): number | undefined {
  if (what.includes("10x")) return 12;
  return { "DuckDB": 1, "the first query": 0.1 }[beside];
}

function readingRows(): Promise<Row[]> {
  return Promise.resolve(
    measureReading().map(({ what, beside, seconds, peakMegabytes }) => {
      const row = ratioRow(what, beside, ...seconds, readingTarget(what, beside));
      if (!peakMegabytes) return row;
      const isMet = row.isMet !== false && peakMegabytes < MOST_MEGABYTES;
      return { ...row, result: `${row.result}, ${Math.round(peakMegabytes)} MB`, isMet };
    }),
  );
}

const PARTS: Record<string, () => Promise<Row[]>> = {
  ...RECORDING,
  reading: readingRows,
  wrapping: measureWrapping,
  run: measureRun,
  ...COMMANDS,
  lines: measureLines,
  starting: measureStarting,
  confining: measureConfining,
};

const unknown = Deno.args.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) {
  console.error(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(" ")}`);
  Deno.exit(2);
}
console.log("| what | beside | costs | result | target |\n| --- | --- | --- | --- | --- |");
for (const name of Deno.args.length ? Deno.args : Object.keys(PARTS)) {
  for (const { what, beside, costs, result, target, isMet } of await PARTS[name]()) {
    console.log(
      `| ${what} | ${beside} | ${costs} | ${result} | ${target}${
        isMet === false ? ", **missed**" : ""
      } |`,
    );
  }
}
