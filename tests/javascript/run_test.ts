// Where else a project's code may run, and how much of it is written.

import assert from "node:assert/strict";
import { join } from "node:path";
import { refused } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { testWith } from "../support/toolchains.ts";
import { underRun } from "./project.ts";

const DEPENDENCY = "exports.half = (n) => n / 2;\n";

testWith(["node"], "javascript: children, sandboxes, links and packages record", () =>
  withFolder({
    "main.js":
      `const { execFileSync } = require("child_process"), fs = require("fs"), vm = require("vm");
      const script = fs.readFileSync("script.js", "utf8"), folder = fs.mkdtempSync("away");
      vm.runInNewContext(script, { RATE: 1 });
      vm.runInNewContext(script, Object.assign(Object.create(null), { RATE: 2 }));
      execFileSync(process.execPath, ["--preserve-symlinks-main", "../link"], { cwd: folder, env: {} });
      console.log(fs.readdirSync(folder), require("dependency").half(8));`,
    "script.js": "function rate() { return RATE; }\nrate();\n",
    "tools/deep/tool.js": "function tool() {}\ntool();\n",
    "node_modules/dependency/index.js": DEPENDENCY,
  }, async (folder) => {
    Deno.symlinkSync("tools/deep/tool.js", join(folder, "link"));
    const { records, calls } = await underRun(folder, "node main.js", { packages: ["dependency"] });
    assert.equal(records.at(-1).out, "[] 4\n");
    assert.deepEqual(calls.map(({ fn, r }) => `${fn} ${r}`), [
      "rate 1",
      "rate 2",
      "tool undefined",
      "half 4",
    ]);
    assert.equal(
      Deno.readTextFileSync(join(folder, "node_modules/dependency/index.js")),
      DEPENDENCY,
    );
  }));

const DEEP = `const { test } = require("node:test");
  function leaf(n) { if (n === 8) throw new Error("eight"); }
  const third = () => { for (let n = 0; n < 10; n++) try { leaf(n); } catch {} };
  const second = () => third();
  for (const name of ["one", "two", "three"]) test(name, () => second());
  leaf("loading");`;

testWith(
  ["node"],
  "javascript: the limit counts by test, depth and focus",
  () =>
    withFolder({ "main.js": DEEP }, async (folder) => {
      const leavesByTest = async (options: object) => {
        const { records, calls } = await underRun(folder, "node main.js", options);
        const { f } = calls.find(({ fn }) => fn === "leaf");
        const counts = records.filter(({ p }) => p === "ran").flatMap(({ fns }) => fns);
        assert.deepEqual(counts.filter(([ref]) => ref === f).map(([, n]) => n), [1, 10, 10, 10]);
        return records.filter(({ p }) => p === "test").map(({ id }) =>
          calls.filter(({ fn, te }) => fn === "leaf" && te === id).map(({ a }) => a).join("")
        );
      };
      assert.deepEqual(await leavesByTest({}), ["0128", "0128", "0128"]);
      assert.deepEqual(await leavesByTest({ focus: ["two"] }), ["012", "0123456789", ""]);
    }),
);

testWith(["node"], "javascript: a test that never yields has told what it ran", () =>
  withFolder({
    "main.js": `function spin(until) { while (Date.now() < until); }
      require("node:test")("spins", () => {
        spin(Date.now() + 1000);
        for (let n = 0; n < 2e7; n++) n += 0;
        process.kill(process.pid, "SIGKILL");
      });`,
  }, async (folder) => {
    const { records } = await underRun(folder, "node main.js");
    const kinds = records.filter(({ te }) => te).map(({ p }) => p);
    assert.deepEqual([kinds.includes("ran"), kinds.includes("end")], [true, false]);
  }));

Deno.test("javascript: a watch that does not compile is named", () =>
  withFolder({ "main.js": "function add(a, b) { return a + b; }\n" }, async (dir) => {
    const request = { dir, command: ["true"], watch: ["add:a +"] };
    await refused("trace_run", request, /'add:a \+'/, { policy: { unconfined: true } });
  }));
