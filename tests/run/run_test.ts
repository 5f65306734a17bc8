import assert from "node:assert/strict";
import { join } from "node:path";
import { entryAt, ifPresent } from "../../lib/system/files.ts";
import { ok } from "../support/call.ts";
import { ouroboros, startOuroboros, until } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { brokenBubblewrap, snapshot, withProject } from "./project.ts";

const SHOP = {
  "main.js": `const fs = require("node:fs");
const { price } = require("./lib/price.js");
function main() {
  fs.appendFileSync("log.txt", "ran\\n");
  fs.writeFileSync("data.txt", String(price(Number(fs.readFileSync("data.txt")))));
  console.log(fs.readFileSync("data.txt") + " " + fs.readFileSync("log.txt"));
  price(-1);
}
main();
`,
  "lib/price.js": `const { rate } = require("dep");
function price(net) {
  if (net < 0) throw new RangeError("negative");
  return net * rate();
}
function unused() {}
module.exports = { price, unused };
`,
  "node_modules/dep/index.js": "exports.rate = function rate() { return 2; };\n",
  ".gitignore": "data.txt\ndist/\n",
  "data.txt": "21",
  "dist/built.js": "function built() {}\nbuilt();\n",
};

const names = (trace: string) => readCalls(trace).map(({ name }) => name);

for (const flags of [[], ["--confined"], ["--landlock"]]) {
  testWith(
    ["node", "bwrap"],
    `run ${flags}: the user's paths and lines, and no file of theirs changed`,
    () =>
      withProject(SHOP, async ({ project, run }) => {
        for (const rewrapped of [2, 0]) {
          const reply = await run(["node", join(project, "main.js")], ...flags);
          assert.deepEqual([reply.returncode, reply.stdout, reply.files_rewrapped], [
            1,
            "42 ran\n\n",
            rewrapped,
          ]);
          assert.ok(reply.stderr.includes(`${project}/lib/price.js:3:`), reply.stderr);
          assert.equal(Deno.readTextFileSync(join(reply.scratch, "data.txt")), "42");
          assert.deepEqual(
            readCalls(reply.debug_info).map(({ name, file, line }) => `${name} ${file}:${line}`),
            ["main main.js:3", "price lib/price.js:2", "price lib/price.js:2"],
          );
          assert.match(reply.digest, /price\(net=-1\)[^]*unused/);
          assert.equal(reply.confinement.mechanism === "none", !flags.length);
        }
      }),
  );
}

testWith(
  ["node", "unshare", "mount"],
  "without bubblewrap the copy is still mounted in place",
  () =>
    withProject(SHOP, async ({ project, env }) => {
      const hidden = brokenBubblewrap(env.XDG_CACHE_HOME);
      const before = snapshot(project);
      const script = 'pwd -P | tr / :; touch made "$PWD/too"; ! touch node_modules/dep/x';
      const { code, stdout } = await ouroboros(["run", "--", "sh", "-c", script], {
        cwd: project,
        env: { ...env, PATH: `${hidden}:${Deno.env.get("PATH")}` },
      });
      assert.deepEqual([code, stdout.trim()], [0, project.replaceAll("/", ":")]);
      assert.deepEqual(snapshot(project), before);
    }),
);

testWith(
  ["node"],
  "run narrows by path and by function, and follows edits",
  () =>
    withProject(SHOP, async ({ project, run }) => {
      const main = ["node", "main.js"];
      assert.deepEqual(names((await run(main, "--include", "./lib")).debug_info), [
        "price",
        "price",
      ]);
      assert.deepEqual(names((await run(main, "--exclude", "lib/")).debug_info), ["main"]);
      const narrowed = await run(main, "-f", "main", "-f", "pricee");
      assert.deepEqual(names(narrowed.debug_info), ["main"]);
      assert.match(narrowed.note, /No function is named pricee; near: price/);

      await run(main);
      writeFiles(project, { "lib/price.js": "exports.price = function cost() { return 5; };\n" });
      const edited = await run(main, "--max-calls", "1");
      assert.deepEqual([edited.stdout, edited.files_rewrapped], ["5 ran\n\n", 1]);
      assert.match(edited.digest, /limit/i);
      Deno.removeSync(join(project, "lib/price.js"));
      assert.match((await run(main)).stderr, /Cannot find module/);
    }),
);

testWith(
  ["node"],
  "a run with no calls says why",
  () =>
    withProject({ ...SHOP, "broken.js": "function (" }, async ({ run }) => {
      const ignored = await run(["node", "dist/built.js"]);
      assert.match(
        ignored.note,
        /No call was recorded: dist\/built.js is ignored.*broken.js was not wrapped: line 1/,
      );
      assert.deepEqual(
        names((await run(["node", "dist/built.js"], "--include", "dist")).debug_info),
        ["built"],
      );
      assert.match((await run(["false"])).note, /failed \(status 1\)/);
      assert.match((await run(["no-such-program"])).error, /not found/);
    }),
);

testWith(
  ["node", "bwrap"],
  "--trace appends to a trace, and to nothing else",
  () =>
    withProject(SHOP, async ({ project, env, run }) => {
      const trace = join(project, "../kept.info");
      await run(["node", "main.js"], "--trace", trace);
      assert.equal(
        (await run(["node", "main.js"], "--trace", trace, "--confined")).debug_info,
        trace,
      );
      assert.equal((await ok("trace_stats", { path: trace, run: 2 })).total_calls, 3);
      assert.match((await run(["true"], "--trace", "main.js")).error, /other than a trace/);
      assert.match(
        (await run(["true"], "--trace", "../.profile", "--confined")).error,
        /\.info or \.jsonl/,
      );

      const { code, stdout, stderr } = await ouroboros(["run", "--", "node", "main.js"], {
        cwd: project,
        env,
      });
      assert.deepEqual([code, stdout], [1, "42 ran\n\n"]);
      assert.match(stderr, /RangeError[^]*price\(net=-1\)[^]*\ntrace: .*debug.info\n/);
    }),
);

testWith(
  ["node", "bwrap"],
  "links that a command leaves in the copy lead the next run nowhere",
  () =>
    withProject(SHOP, async ({ project, run }) => {
      const outside = join(project, "../outside");
      writeFiles(outside, { "price.js": "mine" });
      await run([
        "sh",
        "-c",
        `rm -r lib main.js; ln -s "${outside}" lib; ln -s "${outside}/price.js" main.js`,
      ], "--confined");
      const before = snapshot(outside);
      assert.equal((await run(["node", "main.js"], "--confined")).stdout, "42 ran\n\n");
      assert.deepEqual(snapshot(outside), before);
    }),
);

testWith(
  ["node"],
  "a run that is killed half-way changes nothing, and the next one works",
  () =>
    withProject(SHOP, async ({ project, env, run }) => {
      const before = snapshot(project), caches = join(env.XDG_CACHE_HOME, "ouroboros");
      const tool = startOuroboros(["run", "--dir", project, "--", "sleep", "600"], env);
      await until(() =>
        ifPresent(() => [...Deno.readDirSync(caches)])
          ?.some(({ name }) => entryAt(join(caches, name, "copy/my project/main.js"))), 1);
      tool.kill("SIGKILL");
      await tool.status;
      assert.deepEqual(snapshot(project), before);
      assert.deepEqual(names((await run(["node", "main.js"])).debug_info), [
        "main",
        "price",
        "price",
      ]);
    }),
);

testWith(
  ["make", "gcc"],
  "make rebuilds although the user's own build is up to date",
  () =>
    withProject({
      "Makefile": "test: app\n\t@./app\napp: main.c\n\t@$(CC) main.c -o app\n",
      "main.c": "static int twice(int n) { return 2 * n; }\nint main(void) { return twice(0); }\n",
    }, async ({ project, run }) => {
      for (const _ of [1, 2]) {
        await succeed("rm -f app && make", project);
        assert.deepEqual(names((await run(["make"])).debug_info), ["main", "twice"]);
      }
      await succeed("rm -f app && make", project);
      assert.match((await run(["./app"])).note, /built before wrapping/);
    }),
);

for (const flags of [[], ["--landlock"]]) {
  testWith(
    ["python3"],
    `run ${flags}: a virtualenv's editable install leads to the traced code`,
    () =>
      withProject({
        "src/shop/__init__.py": "def half(n):\n    return 1 / n\n",
        "tests/check.py": "import shop\nshop.half(0)\n",
      }, async ({ project, run }) => {
        await succeed(
          'python3 -m venv --without-pip .venv && cd .venv/lib/*/site-packages && echo "$OLDPWD/src" > shop.pth',
          project,
        );
        const reply = await run([".venv/bin/python", "tests/check.py"], ...flags);
        assert.ok(reply.stderr.includes(`"${project}/src/shop/__init__.py", line 2`), reply.stderr);
        assert.deepEqual(names(reply.debug_info), ["half"]);
      }),
  );
}

testWith(
  ["node", "bwrap", "unshare"],
  "a trace inside the project is the one file that changes",
  () =>
    withProject(SHOP, async ({ project, env }) => {
      const hidden = brokenBubblewrap(env.XDG_CACHE_HOME);
      const before = snapshot(project), PATH = Deno.env.get("PATH")!;
      for (const path of [PATH, `${hidden}:${PATH}`]) {
        const args = ["run", "--trace", "kept.info", "--", "node", "main.js"];
        await ouroboros(args, { cwd: project, env: { ...env, PATH: path } });
      }
      assert.equal(names(join(project, "kept.info")).length, 6);
      assert.deepEqual(snapshot(project).filter((name) => !name.startsWith("kept.info")), before);
    }),
);

testWith(
  ["python3"],
  "a hang in a Python call past the limit shows with its arguments",
  () =>
    withProject({
      "main.py":
        "def step(n):\n    while n == 5000:\n        pass\n\nfor n in range(9999):\n    step(n)\n",
    }, async ({ run }) => {
      const { timed_out, in_flight, digest } = await run(["python3", "main.py"], "--timeout", "4");
      assert.deepEqual([timed_out, in_flight[0].args], [true, "5000"]);
      assert.match(digest, /IN FLIGHT[^]*step\(n=5000\)/);
    }),
);
