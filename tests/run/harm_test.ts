import assert from "node:assert/strict";
import { join } from "node:path";
import { ouroboros } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { brokenBubblewrap, commandLine, COMMIT, withProject } from "./project.ts";

const CODE = "function f() { return 1; }\nf();\n";

testWith(
  ["git", "bwrap", "unshare"],
  "a commit from a subfolder or a worktree stores no wrapped code",
  () =>
    withProject({ "sub/a.js": CODE }, async ({ project, env }) => {
      await succeed(
        `git init -q && git add . && ${COMMIT} -m first && git worktree add -q ../tree`,
        project,
      );
      const PATH = Deno.env.get("PATH")!, hidden = brokenBubblewrap(env.XDG_CACHE_HOME);
      for (
        const [folder, path] of [["sub", PATH], ["../tree", PATH], ["sub", `${hidden}:${PATH}`]]
      ) {
        const args = ["run", "--", "sh", "-c", `git log --format=%s; ${COMMIT} -am wrapped`];
        const run = await ouroboros(args, {
          cwd: join(project, folder),
          env: { ...env, PATH: path },
        });
        assert.deepEqual([run.code, run.stdout], [128, "first\n"]);
        assert.match(run.stderr, /repository are read-only during a run/);
      }
      assert.equal(
        await succeed("git log --all --format=%s; git status --short", project),
        "first\n",
      );
    }),
);

testWith(
  ["make", "gcc", "bwrap"],
  "the reply names what was written, and instrumented code left outside",
  () =>
    withProject({
      "Makefile":
        "../out/bin/app: main.c\n\t@mkdir -p ../out/bin; $(CC) main.c -o $@; date | tee ../out/when > when\n",
      "main.c": "int main(void) { return 0; }\n",
    }, async ({ project, run }) => {
      await succeed("make && rm when", project);
      const { note, files_written } = await run(["make"]);
      assert.ok(
        note.includes(`outside the project, in ${join(project, "../out/bin/app")}. Delete`),
        note,
      );
      assert.deepEqual(files_written, ["when"]);
    }),
);

testWith(
  ["python3", "bwrap"],
  "a command may install into the project's virtualenv, and the user's stays as it is",
  () =>
    withProject({
      "w/tiny/__init__.py": "ANSWER = 42\n",
      "w/tiny-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
      "w/tiny-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
      "w/tiny-1.dist-info/RECORD": "",
      "main.py": "import tiny\ndef show():\n    print(tiny.ANSWER)\nshow()\n",
    }, async ({ project, run }) => {
      const wheel = "tiny-1-py3-none-any.whl";
      await succeed(
        `python3 -m venv --without-pip --system-site-packages .venv && cd w && python3 -m zipfile -c ../${wheel} *`,
        project,
      );
      const pip = join(project, ".venv/bin/pip");
      Deno.writeTextFileSync(pip, `#!/bin/sh\nexec "${project}/.venv/bin/python" -m pip "$@"\n`, {
        mode: 0o755,
      });
      const script = `.venv/bin/pip -q install --no-index ${wheel} && .venv/bin/python main.py`;
      for (const flags of [[], ["--landlock"]]) {
        const reply = await run(["sh", "-c", script], ...flags);
        assert.deepEqual([reply.stdout, reply.files_written], ["42\n", [".venv/"]], reply.stderr);
      }
      assert.match((await run([".venv/bin/python", "main.py"])).stderr, /No module named 'tiny'/);
    }),
);

testWith(
  ["node"],
  "a trace that is deleted or emptied during the run says so",
  () =>
    withProject({ "a.js": CODE }, async ({ run }) => {
      const deleted = await run(["sh", "-c", 'node a.js; rm "$OUROBOROS_DEBUG_INFO"; node a.js']);
      assert.match(deleted.digest, /The trace was deleted/);
      assert.equal(readCalls(deleted.debug_info).length, 2);
      const emptied = await run(["sh", "-c", 'node a.js; : > "$OUROBOROS_DEBUG_INFO"']);
      assert.match(emptied.digest, /The trace was emptied/);
    }),
);

testWith(
  ["node", "bwrap"],
  "a disk that fills during the run is named",
  () =>
    withProject(
      { "a.js": "function f(n) {}\nfor (let n = 0; n < 999; n++) f(n);\n" },
      async ({ project, env }) => {
        const small = join(project, "../small");
        writeFiles(small, { "x": "" });
        const tool = commandLine([
          "run",
          "--json",
          "--trace",
          `${small}/t.info`,
          "--",
          "node",
          "a.js",
        ], env);
        const { digest } = JSON.parse(
          await succeed(`bwrap --dev-bind / / --size 16384 --tmpfs '${small}' ${tool}`, project),
        );
        assert.match(digest, /The disk filled/);
      },
    ),
);
