import { dirname, join } from "node:path";
import { callProgram, type ProgramOptions } from "../lib/system/programs.ts";

/** One line of the table: a cost of ours, as a ratio to something measured in the same run. */
export interface Row {
  what: string;
  beside: string;
  /** Both costs, with their unit. */
  costs: string;
  result: string;
  target: string;
  /** Absent where there is no target. */
  isMet?: boolean;
}

/** The command line, from this checkout. */
export const TOOL: string[] = [
  Deno.execPath(),
  "run",
  "-A",
  join(dirname(import.meta.dirname!), "cli.ts"),
];

/** A Python that has the packages of bench/requirements.txt. */
export const PYTHON: string = Deno.env.get("PYTHON") ?? "python3";

/** Seconds, in the unit that suits them. */
export function duration(seconds: number): string {
  const [scale, unit] = seconds < 1e-3 ? [1e6, "µs"] : seconds < 1 ? [1e3, "ms"] : [1, "s"];
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

/** A row that compares two times. */
export function ratioRow(
  what: string,
  beside: string,
  ours: number,
  theirs: number,
  most?: number,
): Row {
  return {
    what,
    beside,
    costs: `${duration(ours)} / ${duration(theirs)}`,
    result: `${(ours / theirs).toFixed(2)}x`,
    target: most ? `${most}x` : "",
    isMet: most ? ours / theirs <= most : undefined,
  };
}

/** A row for the time that we add to another. */
export function addedRow(
  what: string,
  beside: string,
  ours: number,
  theirs: number,
  most: number,
): Row {
  const added = `+${Math.max(0, Math.round((ours - theirs) * 1000))} ms`;
  return {
    ...ratioRow(what, beside, ours, theirs),
    result: added,
    target: `+${duration(most)}`,
    isMet: ours - theirs <= most,
  };
}

/** The median of each measurement. They take turns, so that a noisy moment hits them alike. */
export async function medians<Name extends string>(
  rounds: number,
  measurements: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const named = Object.entries<() => Promise<number>>(measurements);
  const samples: number[][] = named.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, [, measure]] of named.entries()) samples[at].push(await measure());
  }
  const middles = samples.map((
    values,
    at,
  ) => [named[at][0], values.sort((a, b) => a - b)[rounds >> 1]]);
  return Object.fromEntries(middles);
}

/** The seconds that `work` takes on the clock. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The output of a command that must succeed. */
export async function output(
  [program, ...args]: string[],
  options?: ProgramOptions,
): Promise<string> {
  const { code, stdout, stderr } = await callProgram(program, args, options);
  if (code !== 0) {
    throw new Error(`${program} ${args.join(" ")}\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  }
  return stdout;
}

/** The reply of a library call that must succeed. */
export function succeeded<Reply>(
  reply: ({ ok: true } & Reply) | { ok: false; error: string },
): Reply {
  if (!reply.ok) throw new Error(reply.error);
  return reply;
}
