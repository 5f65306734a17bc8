import assert from "node:assert/strict";
import { PROGRAMS } from "../polyglot/programs.ts";
import { ok } from "../support/call.ts";
import { withDraft } from "../support/draft.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { MECHANISMS } from "./mechanisms.ts";

const BOTH = MECHANISMS.flatMap(({ needs }) => needs);

/** Runs a script under each mechanism in one draft, so that the second finds a warm cache. */
async function underEach(
  base: string,
  script: string,
  check: (run: Record<string, string>) => unknown,
) {
  for (const { name, policy } of MECHANISMS) {
    const run = await ok("execute", { base, command: ["bash", "-c", script] }, { policy });
    assert.equal(run.returncode, 0, `${name}: ${run.stdout}${run.stderr}`);
    await check(run);
  }
}

for (const { language, recipe, files } of PROGRAMS) {
  testWith(
    [...BOTH, ...recipe.needs],
    `${language} builds, runs and records confined`,
    () =>
      withDraft(files(), ({ base }) =>
        underEach(
          base,
          `${recipe.build?.("") ?? "true"} && ${recipe.run("")} calls`,
          async (run) => {
            const { total_calls } = await ok("trace_stats", {
              path: run.debug_info,
              function: "fib",
              run: "last",
            });
            assert.equal(total_calls, 9);
          },
        )),
  );
}

testWith([...BOTH, "npm"], "npm installs and runs scripts confined", () =>
  withDraft({
    "package.json": '{"scripts": {"test": "node -p \\"require(\'dep\')\\""}}',
    "dep/package.json": '{"name": "dep", "version": "1.0.0"}',
    "dep/index.js": "module.exports = 4242;",
  }, ({ base }) =>
    underEach(
      base,
      "rm -rf node_modules && npm pack -s ./dep && npm install --offline --no-audit ./dep-1.0.0.tgz && npm test",
      ({ stdout }) => assert.match(stdout, /4242/),
    )));

testWith([...BOTH, "python3"], "pip installs confined, into the project's cache", () =>
  withDraft({
    "w/tiny_dep.txt": "",
    "w/tiny_dep/__init__.py": "ANSWER = 4242\n",
    "w/tiny_dep-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny_dep\nVersion: 1\n",
    "w/tiny_dep-1.dist-info/WHEEL":
      "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "w/tiny_dep-1.dist-info/RECORD": "",
  }, async ({ base }) => {
    // pyenv's shim would try to rewrite its own folder afterwards.
    const python = (await succeed("python3 -c 'import sys; print(sys.executable)'", base)).trim();
    const wheel = "tiny_dep-1-py3-none-any.whl";
    await ok("execute", {
      base,
      command: ["sh", "-c", `cd w && python3 -m zipfile -c ../${wheel} *`],
    });
    for (const { policy } of MECHANISMS) {
      const command = [python, "-m", "pip", "install", "--no-index", "--force-reinstall", wheel];
      const install = await ok("execute", { base, command }, { policy });
      assert.equal(install.returncode, 0, install.stderr);
    }
    const script = "python3 -c 'import tiny_dep; print(tiny_dep.__file__)'";
    await underEach(base, script, ({ stdout }) => assert.ok(stdout.startsWith(base), stdout));
  }));

testWith(
  [...BOTH, "mix"],
  "mix tests a project confined",
  () =>
    withDraft(
      {},
      ({ base }) =>
        underEach(base, "rm -rf app && mix new app && cd app && mix test", ({ stdout }) =>
          assert.match(stdout, /0 failures/)),
    ),
);
