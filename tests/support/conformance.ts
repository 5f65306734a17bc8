// Runs a folder of transparency cases. tests/README.md describes a case.
import assert from "node:assert/strict";
import { basename, dirname, extname, join } from "node:path";
import { ok, refused } from "./call.ts";
import { withFolder } from "./folder.ts";
import { type Recipe, RECIPES } from "./recipes.ts";
import { readCalls } from "./records.ts";
import { shell, succeed } from "./shell.ts";
import { testWith } from "./toolchains.ts";

type Parts = string | string[] | undefined;

interface Behaviour {
  code: number;
  stdout: string;
  stderr: string;
}

interface Expectation {
  rejected?: boolean;
  fn: string;
  args: Parts;
  result: Parts;
  raised: Parts;
  parent?: string;
  in_flight?: boolean;
  in_place?: boolean;
  count?: number;
  has?: Record<string, string | string[] | null>;
}

function holds(text: string | undefined, parts: Parts) {
  return parts === undefined ||
    (text !== undefined && [parts].flat().every((p) => text.includes(p)));
}

function checkExpectation(want: Expectation, calls: ReturnType<typeof readCalls>) {
  const named = calls.filter((call) =>
    call.name === want.fn || call.fn.endsWith(`.${want.fn}`) || call.fn === want.fn
  );
  const found = named.filter((call) =>
    holds(`${call.a} ${call.k}`, want.args) && holds(call.r, want.result) &&
    holds(call.x, want.raised) && (want.parent ?? call.parent) === call.parent &&
    (want.in_flight ?? false) === call.inFlight &&
    Object.entries(want.has ?? {}).every(([key, parts]) =>
      parts === null
        ? !(key in call)
        : holds(typeof call[key] === "string" ? call[key] : JSON.stringify(call[key]), parts)
    )
  );
  assert.ok(
    want.count === undefined ? found.length > 0 : found.length === want.count,
    `${JSON.stringify(want)} matched ${found.length} of ${JSON.stringify(named.slice(0, 3))}`,
  );
}

async function behaviour(folder: string, recipe: Recipe, flags: string) {
  if (recipe.build) await succeed(recipe.build(flags), folder);
  return withoutFolder(folder, await shell(recipe.run(flags), folder));
}

function withoutFolder(folder: string, { code, stdout, stderr }: Behaviour): Behaviour {
  return { code, stdout, stderr: stderr.replaceAll(folder, "") };
}

function assertAlike(got: Behaviour, plain: Behaviour, text: string) {
  const varies = /(?:#|\/\/) stderr varies: \S/.test(text);
  assert.deepEqual(varies ? { ...got, stderr: plain.stderr } : got, plain);
}

function expectations(text: string, word: string): Expectation[] {
  return [...text.matchAll(new RegExp(`(?:#|//) ${word} (\\{.*\\})`, "g"))]
    .map((match) => JSON.parse(match[1]));
}

/** Every probe is on, since that is the most that `run` can do to a program. */
async function checkUnderRun(folder: string, recipe: Recipe, flags: string, text: string) {
  const build = recipe.build &&
    `(${recipe.build(flags)}) >build.log 2>&1 || { cat build.log; exit 99; };`;
  const { returncode: code, stdout, stderr, debug_info } = await ok("trace_run", {
    dir: folder,
    command: [
      "env",
      "NO_COLOR=1",
      "LC_ALL=C.UTF-8",
      "bash",
      "-c",
      `${build ?? ""} ${recipe.run(flags)}`,
    ],
    lines: ["*"],
    watch: [...text.matchAll(/(?:#|\/\/) watch: ([^\r\n]*)/g)].map((match) => match[1]),
    max_calls: 0,
  }, { policy: { unconfined: true } });
  assert.notEqual(code, 99, stdout);
  return { got: withoutFolder(folder, { code, stdout, stderr }), calls: readCalls(debug_info) };
}

async function checkCase(source: Uint8Array, recipe: Recipe) {
  const text = new TextDecoder().decode(source);
  const flags = [...text.matchAll(/(?:#|\/\/) flags: ([^\r\n]*)/g)].map((m) => m[1]).join(" ");
  const wants = expectations(text, "expect"), runWants = expectations(text, "expect-run");
  assert.ok(wants.length + runWants.length, "the case expects nothing");
  const files = { ...recipe.extra, [recipe.file]: source };

  await withFolder(files, async (folder) => {
    const path = join(folder, recipe.file), trace = join(folder, "debug.info");
    if (wants[0]?.rejected) {
      await refused("wrap_file", { path }, /line \d+/);
      return assert.deepEqual(Deno.readFileSync(path), source);
    }
    const plain = await withFolder(files, (other) => behaviour(other, recipe, flags));
    assert.ok(plain.stdout, "the program prints nothing");

    const run = await checkUnderRun(folder, recipe, flags, text);
    assertAlike(run.got, plain, text);
    // An anonymous function may now stand between a call and its parent, whose calls go uncounted.
    for (const { parent, count, ...want } of wants.filter((want) => !want.in_place)) {
      checkExpectation({ ...want, count: parent === undefined ? count : undefined }, run.calls);
    }
    for (const want of runWants) checkExpectation(want, run.calls);
    if (!wants.length) return;

    await ok("wrap_file", { path });
    const wrapped = Deno.readTextFileSync(path);
    if (!path.endsWith(".py") && !wrapped.includes("#line")) {
      assert.equal(wrapped.split("\n").length, text.split("\n").length, "lines moved");
    }
    await ok("wrap_file", { path });
    assert.equal(Deno.readTextFileSync(path), wrapped, "wrapping twice changed the file");

    assertAlike(await behaviour(folder, recipe, flags), plain, text);
    const calls = readCalls(trace);
    for (const want of wants) checkExpectation(want, calls);
    if (calls.length) {
      const { calls_parsed, malformed } = await ok("trace_stats", { path: trace });
      assert.deepEqual([calls_parsed, malformed], [calls.filter((c) => !c.inFlight).length, 0]);
    }

    await ok("unwrap", { path });
    assert.deepEqual(Deno.readFileSync(path), source);
  });
}

/** Registers a test for each case in a folder. `recipes` may stand in for the usual ones. */
export function conformance(folder: string, recipes: Record<string, Recipe> = RECIPES) {
  for (const name of [...Deno.readDirSync(folder)].map((entry) => entry.name).sort()) {
    const recipe = recipes[extname(name)];
    testWith(
      recipe.needs,
      `${basename(dirname(folder))} case ${name}`,
      () => checkCase(Deno.readFileSync(join(folder, name)), recipe),
    );
  }
}
