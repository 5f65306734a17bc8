// What a recorded call costs in each language, beside its floor and its peers.
import { extname, join } from "node:path";
import { removeTree } from "../lib/system/files.ts";
import { findProgram } from "../lib/system/programs.ts";
import { traceStats, wrapFunctions } from "../mod.ts";
import { withFolder, writeFiles } from "../tests/support/folder.ts";
import { type Recipe, RECIPES } from "../tests/support/recipes.ts";
import { medians, output, PYTHON, ratioRow, type Row, succeeded, timed } from "./measuring.ts";

const ROUNDS = 5;

interface Plan {
  /** Calls in one loop. */
  count: number;
  /** Times the floor; Python's target is set by VizTracer instead. */
  target?: number;
  pastLimit: number;
  flags?: string;
}

const PLANS: Record<string, Plan> = {
  c: { count: 200_000, target: 1.5, pastLimit: 0.1, flags: "-O2" },
  cpp: { count: 200_000, target: 1.5, pastLimit: 0.1, flags: "-O2" },
  go: { count: 200_000, target: 2, pastLimit: 0.1 },
  java: { count: 150_000, target: 2, pastLimit: 0.1 },
  csharp: { count: 150_000, target: 2, pastLimit: 0.1, flags: "-optimize" },
  javascript: { count: 100_000, target: 2, pastLimit: 0.1 },
  elixir: { count: 20_000, target: 2, pastLimit: 0.25 },
  python: { count: 50_000, pastLimit: 0.25 },
};

/** Builds the language's program in `folder`, and gives a function that times one of its loops. */
async function build(
  language: string,
  folder: string,
  isWrapped: boolean,
): Promise<(mode: string, env?: Record<string, string>) => Promise<number>> {
  const programs = join(import.meta.dirname!, "recording", language);
  const [{ name }] = [...Deno.readDirSync(programs)].filter(({ isFile }) => isFile);
  const recipe: Recipe = RECIPES[extname(name)];
  const { count, flags = "" } = PLANS[language];
  writeFiles(folder, { ...recipe.extra, [recipe.file]: Deno.readFileSync(join(programs, name)) });
  if (isWrapped) {
    const functions = ["add", "price", "Add", "Price"];
    const { functions_wrapped } = succeeded(await wrapFunctions({ path: folder, functions }));
    if (functions_wrapped !== 2) {
      throw new Error(`${language}: ${functions_wrapped} functions wrapped`);
    }
  }
  if (recipe.build) await output(["bash", "-c", recipe.build(flags)], { cwd: folder });
  const path = join(folder, "debug.info");
  let isChecked = false;
  return async (mode, env) => {
    removeTree(path);
    const command = ["bash", "-c", `${recipe.run("")} ${mode} ${count}`];
    const nanoseconds = Number(
      await output(command, { cwd: folder, env: { ...env, OUROBOROS_DEBUG_INFO: path } }),
    );
    if (isWrapped && !isChecked) {
      // No figure may come from a dropped record.
      if (succeeded(await traceStats({ path })).calls_parsed < count) {
        throw new Error(`${language} lost calls`);
      }
      isChecked = true;
    }
    return nanoseconds / 1e9;
  };
}

/** The seconds that a peer adds to each call, start-up left out and saving included. */
async function peerCost(
  count: number,
  run: (calls: number) => string[],
  cwd: string,
): Promise<number> {
  const [idle, busy] = [
    await timed(() => output(run(1), { cwd })),
    await timed(() => output(run(count), { cwd })),
  ];
  return (busy - idle) / count;
}

function vizTracer(mode: string, plainFolder: string): Promise<number> {
  const options = ["--quiet", "--log_func_args", "--log_func_retval", "--ignore_c_function"];
  const run = (
    calls: number,
  ): string[] => [PYTHON, "-m", "viztracer", ...options, "--", "main.py", mode, `${calls}`];
  return peerCost(PLANS.python.count, run, plainFolder);
}

async function uftrace(plainFolder: string): Promise<number> {
  await output(["gcc", "-O2", "-pg", "-fno-inline-functions", "main.c", "-o", "profiled"], {
    cwd: plainFolder,
  });
  const options = ["--no-libcall", "-A", "^add@arg1,arg2", "-R", "^add@retval"];
  const run = (
    calls: number,
  ): string[] => ["uftrace", "record", ...options, "./profiled", "add", `${calls}`];
  return await peerCost(PLANS.c.count * 5, run, plainFolder);
}

async function measure(language: string, folder: string): Promise<Row[]> {
  const { target, pastLimit } = PLANS[language];
  const plainFolder = join(folder, "plain");
  const plain = await build(language, plainFolder, false);
  const wrapped = await build(language, join(folder, "wrapped"), true);
  const base = { add: await plain("add"), values: await plain("values") };
  const cost = await medians(ROUNDS, {
    add: async () => await wrapped("add") - base.add,
    values: async () => await wrapped("values") - base.values,
    counted: async () => await wrapped("add", { OUROBOROS_MAX_CALLS: "1" }) - base.add,
    floor: () => plain("floor"),
    reopen: () => plain("reopen"),
  });
  const rows = [
    ratioRow(`${language}: add`, "two appends", cost.add, cost.floor, target),
    ratioRow(`${language}: values`, "two appends", cost.values, cost.floor, target),
    ratioRow(`${language}: add`, "reopening the file", cost.add, cost.reopen, 1),
    ratioRow(`${language}: past the limit`, "a recorded call", cost.counted, cost.add, pastLimit),
  ];
  for (const mode of language === "python" ? ["add", "values"] as const : []) {
    const { peer } = await medians(3, {
      peer: async () => await vizTracer(mode, plainFolder) - base[mode],
    });
    rows.push(ratioRow(`python: ${mode}`, "VizTracer", cost[mode], peer, 0.5));
  }
  if (language === "c" && findProgram(["uftrace"])) {
    const { peer } = await medians(3, { peer: () => uftrace(plainFolder) });
    rows.push(ratioRow("c: add", "uftrace", cost.add, peer));
  }
  return rows;
}

/** One measurement a language, by the language's name. */
export const RECORDING: Record<string, () => Promise<Row[]>> = Object.fromEntries(
  Object.keys(PLANS).map((
    language,
  ) => [language, () => withFolder({}, (folder) => measure(language, folder))]),
);
