import assert from "node:assert/strict";
import { join } from "node:path";
import { walk } from "../../lib/system/walk.ts";
import { withProject } from "../run/project.ts";
import { ouroboros } from "../support/cli.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { testWith } from "../support/toolchains.ts";

const CSC = `"${import.meta.dirname}/csc"`;
const SHOP = Object.fromEntries(
  [...walk(join(import.meta.dirname!, "fixtures/shop"))].filter(({ isFile }) => isFile)
    .map(({ path, relative }) => [relative, Deno.readTextFileSync(path)]),
);

// Each assembly has a helper of its own, and the tests run in a child with no variables.
const SCRIPT = `${CSC} out/Runner.dll Runner/*.cs && ${CSC} out/Shop.dll -t:library Shop/*.cs &&
  ${CSC} out/Tests.dll -t:library -r:out/Runner.dll -r:out/Shop.dll Tests/*.cs &&
  env -i "$(command -v dotnet)" out/Runner.dll out/Tests.dll`;

testWith(["dotnet"], "csharp: parallel tests across assemblies, and why one fails", async () => {
  await withProject(SHOP, async ({ project, env }) => {
    const trace = join(project, "../trace.info");
    const { stdout } = await ouroboros(
      [
        "why",
        "--trace",
        trace,
        "--exclude",
        "Runner/**",
        "--",
        "sh",
        "-c",
        SCRIPT,
      ],
      { cwd: project, env },
    );
    assert.match(
      stdout,
      /\n1\. Shop\.Cart\.Add [^]*"negative"\);.* true; raised here/,
    );

    const all = readRecords(trace), records = all.slice(0, all.findIndex(({ p }) => p === "exec"));
    assert.equal(all[records.length].out, "5 of 8 threw");
    const tests = new Map(
      records.filter(({ p }) => p === "test").map(({ name, id }) => [name.slice(11), id]),
    );
    const of = (name: string, kind: string) =>
      records.filter(({ p, te }) => p === kind && te === tests.get(name));
    assert.deepEqual(
      [...tests.keys()].sort().map((name) => `${name} ${of(name, "end")[0].outcome}`),
      [
        "BrokenTests.BrokenTests failed",
        'CartTests.Adds(price: -1, word: "owed", fine: False) failed',
        'CartTests.Adds(price: 5, word: "five", fine: True) passed',
        "CartTests.Discounts failed",
        "CartTests.FailsLater failed",
        "CartTests.Waits passed",
        'FrontTillTests.Counts(2,"two") passed',
        "FrontTillTests.Later skipped",
      ],
    );

    const owed = 'CartTests.Adds(price: -1, word: "owed", fine: False)',
      [failure] = of(owed, "fail");
    assert.deepEqual([failure.message, failure.line, failure.stack], [
      "ArgumentException: negative",
      18,
      [["Shop/Cart.cs", 9], ["Tests/CartTests.cs", 18]],
    ]);
    assert.match(of("CartTests.Discounts", "fail")[0].message, /Expected: 72\nActual: 79/);
    const ran = (test: string, name: string) => {
      const { f } = records.find(({ p, fn }) => p === "fn" && fn === `Shop.Cart.${name}`);
      return of(test, "ran").flatMap(({ fns }) => fns).find(([ref]) => ref === f).slice(1);
    };
    assert.deepEqual(ran(owed, "Add"), [1, [9], [9], []]);
    assert.deepEqual(ran("CartTests.Discounts", "Add"), [1, [9, 10], [], [9]]);
    // Every call is counted, though in the first pass all tests share three on file.
    assert.equal(ran("CartTests.Waits", "Deep")[0], 10);
    assert.equal(records.filter(({ p, fn }) => p === "in" && fn.endsWith("Deep")).length, 3);
    assert.equal(readCalls(trace).find(({ name }) => name === "Total").cl, 14);
  });
});

testWith(["dotnet"], "csharp: a watch that does not compile is named", async () => {
  await withProject({ "Cart.cs": SHOP["Shop/Cart.cs"] }, async ({ project, env }) => {
    const { stdout } = await ouroboros(["run", "--watch", "Total:totl", "--", "true"], {
      cwd: project,
      env,
    });
    assert.match(stdout, /The watch '.*Total:totl' .*'totl' does not exist/);
  });
});
