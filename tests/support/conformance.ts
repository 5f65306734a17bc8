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

interface Expectation {
  rejected?: boolean;
  fn: string;
  args: Parts;
  result: Parts;
  raised: Parts;
  parent?: string;
  in_flight?: boolean;
  count?: number;
}

function holds(text: string | undefined, parts: Parts) {
  return parts === undefined ||
    (text !== undefined && [parts].flat().every((p) => text.includes(p)));
}

function checkExpectation(want: Expectation, calls: ReturnType<typeof readCalls>) {
  const named = calls.filter((call) => call.name === want.fn);
  const found = named.filter((call) =>
    holds(`${call.a} ${call.k}`, want.args) && holds(call.r, want.result) &&
    holds(call.x, want.raised) && (want.parent ?? call.parent) === call.parent &&
    (want.in_flight ?? false) === call.inFlight
  );
  assert.ok(
    want.count === undefined ? found.length > 0 : found.length === want.count,
    `${JSON.stringify(want)} matched ${found.length} of ${JSON.stringify(named.slice(0, 3))}`,
  );
}

async function behaviour(folder: string, recipe: Recipe, flags: string) {
  if (recipe.build) await succeed(recipe.build(flags), folder);
  const { code, stdout } = await shell(recipe.run(flags), folder);
  return { code, stdout };
}

async function checkCase(source: Uint8Array, recipe: Recipe) {
  const text = new TextDecoder().decode(source);
  const flags = [...text.matchAll(/(?:#|\/\/) flags: ([^\r\n]*)/g)].map((m) => m[1]).join(" ");
  const wants: Expectation[] = [...text.matchAll(/(?:#|\/\/) expect (\{.*\})/g)]
    .map((match) => JSON.parse(match[1]));
  assert.ok(wants.length, "the case expects nothing");
  const files = { ...recipe.extra, [recipe.file]: source };

  await withFolder(files, async (folder) => {
    const path = join(folder, recipe.file), trace = join(folder, "debug.info");
    if (wants[0].rejected) {
      await refused("wrap_file", { path }, /line \d+/);
      return assert.deepEqual(Deno.readFileSync(path), source);
    }
    const plain = await withFolder(files, (other) => behaviour(other, recipe, flags));
    assert.ok(plain.stdout, "the program prints nothing");

    await ok("wrap_file", { path });
    const wrapped = Deno.readTextFileSync(path);
    if (!path.endsWith(".py") && !wrapped.includes("#line")) {
      assert.equal(wrapped.split("\n").length, text.split("\n").length, "lines moved");
    }
    await ok("wrap_file", { path });
    assert.equal(Deno.readTextFileSync(path), wrapped, "wrapping twice changed the file");

    assert.deepEqual(await behaviour(folder, recipe, flags), plain);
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
