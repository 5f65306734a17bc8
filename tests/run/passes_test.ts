import assert from "node:assert/strict";
import { join } from "node:path";
import { callProgram } from "../../lib/system/programs.ts";
import { CHECKOUT, DENO_ENV, ouroboros } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { COMMIT, snapshot, withProject } from "./project.ts";

const LONG = `function long() {\n${
  `  // ${"é".repeat(400)}\n`.repeat(20)
}  return require("dep");\n}`;

// In a process of its own, so that it has a cache folder of its own.
const PASSES = `
import { traceRun } from "${CHECKOUT}/lib/run/trace_run.ts";
import { latestTraceOf } from "${CHECKOUT}/lib/run/scratch.ts";
const ask = { dir: ".", command: ["node", "test.js"], policy: { unconfined: true }, outputFile: true };
const waits = [], slow = { ...ask, command: ["sh", "-c", "sleep 0.6; node test.js"] };
const runs = await Promise.all([traceRun(slow), traceRun({ ...ask, rerun: true, onWait: (m) => waits.push(m) })]);
runs.push(await traceRun({ ...ask, revision: "HEAD", keepCurrent: (path) => path === "test.js" }));
const outputs = runs.map(({ outputFile }) => Deno.readTextFileSync(outputFile));
console.log(JSON.stringify({ outputs, waits, traces: runs.map(({ trace }) => trace), latest: latestTraceOf("lib") }));`;

testWith(
  ["git", "node"],
  "a run can be made again, or of a revision, and holds its sources",
  () =>
    withProject({
      "app/lib/a.js": 'exports.long = () => "old " + require("dep");\n',
      "app/test.js": "",
      "app/node_modules/dep/index.js": 'module.exports = "dep";',
      ".gitignore": "node_modules\n",
    }, async ({ project, env }) => {
      await succeed(`git init -q && git add . && ${COMMIT} -m first`, project);
      writeFiles(project, {
        "app/lib/a.js": `exports.long = long;\n${LONG}\nfunction unused() {}\n`,
        "app/test.js": 'console.error("test");\nconsole.log(require("./lib/a.js").long());\n',
      });
      const before = snapshot(project);
      const { stdout, stderr } = await callProgram(
        Deno.execPath(),
        ["eval", "--config", join(CHECKOUT, "deno.json"), PASSES],
        { cwd: join(project, "app"), env: { ...DENO_ENV, ...env } },
      );
      assert.equal(stderr, "");
      const { outputs, waits, traces, latest } = JSON.parse(stdout);
      assert.deepEqual(outputs, ["test\ndep\n", "test\ndep\n", "test\nold dep\n"]);
      assert.match(waits.join(), /^waiting for another run/);
      assert.deepEqual([traces[1], latest], [traces[0], traces[0]]);
      assert.deepEqual(snapshot(project), before);

      const records = readRecords(latest), rerun = records.findIndex(({ p }) => p === "rerun");
      assert.equal(records[rerun - 1].p, "exec");
      const sources = records.slice(rerun).filter(({ p }) => p === "source");
      assert.deepEqual([sources.length > 1, sources[0].from], [true, 2]);
      assert.deepEqual(
        sources.flatMap(({ text }) => text),
        LONG.split("\n").map((line) => line.length > 300 ? `${line.slice(0, 299)}…` : line),
      );
    }),
);

testWith(
  ["node", "bwrap"],
  "--package records a dependency, and its installed files stay as they are",
  () =>
    withProject({
      "main.js": 'console.log(require("dep").twice());\n',
      "node_modules/.pnpm/dep@1/node_modules/dep/index.js":
        'exports.twice = function twice() { return 2 * require("other").one(); };\n',
      "node_modules/.pnpm/dep@1/node_modules/other/index.js":
        "exports.one = function one() { return 1; };\n",
    }, async ({ project, run }) => {
      Deno.symlinkSync(".pnpm/dep@1/node_modules/dep", join(project, "node_modules/dep"));
      for (const [flags, calls] of [[["--package", "dep"], ["twice"]], [[], []]]) {
        const { stdout, debug_info } = await run(["node", "main.js"], ...flags);
        assert.deepEqual([stdout, readCalls(debug_info).map(({ name }) => name)], ["2\n", calls]);
      }
      assert.match((await run(["true"], "--package", "absent")).error, /No package absent/);
    }),
);

testWith(
  ["python3"],
  "a large project says that it is being wrapped, and no call makes a short digest",
  () => {
    const stubs =
      "from typing import overload\n@overload\ndef f(a: int) -> int: ...\ndef f(a): pass\n";
    const files = Array.from({ length: 300 }, (_, at) => [`m${at}.py`, stubs]);
    return withProject(Object.fromEntries(files), async ({ project, env }) => {
      const run = async () =>
        (await ouroboros(["run", "--", "true"], { cwd: project, env })).stderr;
      assert.match(await run(), /^wrapping 300 files/);
      const second = await run();
      assert.doesNotMatch(second, /wrapping|could not be wrapped/);
      assert.match(second, /… 288 more: trace_coverage/);
    });
  },
);
