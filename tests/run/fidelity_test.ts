import assert from "node:assert/strict";
import { join } from "node:path";
import { entryAt } from "../../lib/system/files.ts";
import { ouroboros, startOuroboros, until } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { commandLine, withProject } from "./project.ts";

for (const flags of [[], ["--confined"], ["--landlock"]]) {
  testWith(
    ["node", "bwrap"],
    `run ${flags}: Ctrl-C reaches the program's handler, once`,
    () =>
      withProject({
        "a.js": `let count = 40;
process.on("SIGINT", () => { count++; setTimeout(() => process.exit(count), 300); });
require("fs").writeFileSync(process.argv[2], "");
setInterval(() => {}, 1000);`,
      }, async ({ project, env }) => {
        const signs = join(project, "../signs"), started = join(signs, "started");
        Deno.mkdirSync(signs);
        const options = flags.length ? [...flags, "--allow-write", signs] : [];
        const tool = startOuroboros([
          "run",
          "--dir",
          project,
          ...options,
          "--",
          "node",
          "a.js",
          started,
        ], env);
        await until(() => entryAt(started));
        tool.kill("SIGINT");
        assert.equal((await tool.status).code, 41);
      }),
  );
}

testWith(
  ["script", "printenv"],
  "the command has its terminal, the order of its streams, and every variable",
  () =>
    withProject({ "a.txt": "" }, async ({ project, env }) => {
      const run = (...command: string[]) =>
        commandLine(["run", "--", ...command], { ...env, "app.mode": "a b" });
      const both = await succeed(
        `${run("sh", "-c", "for n in $(seq 99); do echo $n; echo $n >&2; done")} 2>&1`,
        project,
      );
      assert.deepEqual(
        both.match(/^\d+$/gm),
        Array.from({ length: 198 }, (_, at) => `${1 + (at >> 1)}`),
      );
      assert.equal(await succeed(run("printenv", "app.mode"), project), "a b\n");
      writeFiles(project, {
        "../tty.sh": run("sh", "-c", "test -t 0 -a -t 1 -a -t 2 && echo is a terminal"),
      });
      assert.match(
        await succeed("script -qec 'sh ../tty.sh' /dev/null", project),
        /^is a terminal/m,
      );
    }),
);

Deno.test("names that are not UTF-8 are mirrored, and files may come and go meanwhile", () =>
  withProject({ "d/é": "" }, async ({ project, env }) => {
    const list = ["run", "--json", "--", "sh", "-c", "cat d/*.txt d/*/x; ls d | wc -l"];
    const run = async () => JSON.parse((await ouroboros(list, { cwd: project, env })).stdout);
    await succeed("cd d; echo a > $'\\xff.txt'; mkdir $'\\xfe'; echo b > $'\\xfe/x'", project);
    const churn = new Deno.Command("sh", {
      args: ["-c", "while mkdir -p logs/a; do touch logs/a/1 logs/a/2 logs/3; rm -r logs; done"],
      cwd: project,
    }).spawn();
    try {
      assert.equal((await run()).stdout, "a\nb\n3\n");
      await succeed("rm -r d/$'\\xfe' d/*.txt", project);
      assert.equal((await run()).stdout, "1\n");
    } finally {
      churn.kill();
      await churn.status;
      await succeed("sleep 0.2; rm -rf d logs", project);
    }
  }));

testWith(
  ["git", "node"],
  "run selects what git selects, and says what matches nothing or is not supported",
  () =>
    withProject({
      ".gitignore": "gen/\n",
      "gen/kept.js": "function kept() {}\nkept();\n",
      "gen/not.js": "function not() {}\nnot();\n",
      "mine.js": "function mine() {}\nmine();\n",
      "inner/in.js": "function inner() {}\ninner();\n",
      "src/lib.rs": "",
    }, async ({ project, run }) => {
      await succeed(
        'echo mine.js > ../ignore; git init -q; git init -q inner; git add -f gen/kept.js; git config core.excludesFile "$PWD/../ignore"',
        project,
      );
      const all = await run([
        "node",
        "-r",
        "./gen/not.js",
        "-r",
        "./mine.js",
        "-r",
        "./inner/in.js",
        "gen/kept.js",
      ]);
      assert.deepEqual(readCalls(all.debug_info).map(({ name }) => name), ["inner", "kept"]);
      assert.equal(all.note, "Not supported, and so not recorded: Rust (1 file).");
      const { note } = await run(
        ["true"],
        ..."--include gen --include iner/ --lines kep --watch nott:1".split(" "),
      );
      assert.match(
        note,
        /No source matches include iner\/; near: inner\b.*named kep; near: kept.*named nott; near: not/,
      );
    }),
);

testWith(
  ["bwrap"],
  "a failure that confinement may have caused names the option",
  () =>
    withProject({ "a.txt": "" }, async ({ run }) => {
      assert.match(
        (await run(["touch", "../x"], "--confined")).note,
        /Confinement may be.*--allow-write/,
      );
      assert.doesNotMatch((await run(["false"], "--confined")).note, /Confinement/);
    }),
);

testWith(
  ["make", "gcc"],
  "a build redoes only what changed, in the tree or in a folder that the project has too",
  () =>
    withProject({
      "Makefile":
        "all: build/app\n\t@$<\nbuild/app: build/main.o one.o\n\t@echo link; $(CC) $^ -o $@\n" +
        "build/%.o: %.c\n\t@echo $<; mkdir -p build; $(CC) -c $< -o $@\n%.o: %.c\n\t@echo $<; $(CC) -c $<\n",
      "main.c": "int one(void);\nint main(void) { return one() - 1; }\n",
      "one.c": "int one(void) { return 1; }\n",
    }, async ({ project, run }) => {
      const built = async (...flags: string[]) => {
        const { stdout, debug_info } = await run(["make"], ...flags);
        assert.deepEqual(readCalls(debug_info).map(({ name }) => name), ["main", "one"]);
        return stdout.trim().replaceAll("\n", " ");
      };
      await succeed("make", project);
      assert.equal(await built(), "main.c one.c link");
      writeFiles(project, { "README": "new" });
      assert.equal(await built(), "");
      assert.equal(await built("--lines", "one"), "one.c link");
      await succeed("echo >> one.c && make", project);
      assert.equal(await built(), "one.c link");
      await succeed("rm -r build", project);
      assert.equal(await built(), "main.c link");
    }),
);
