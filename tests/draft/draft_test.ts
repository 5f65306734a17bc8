import assert from "node:assert/strict";
import { join } from "node:path";
import { entryAt } from "../../lib/system/files.ts";
import { ok, refused } from "../support/call.ts";
import { ouroboros } from "../support/cli.ts";
import { withDraft } from "../support/draft.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const CODE =
  "def half(n):\n    return n // 2\n\ndef twice(n):\n    return n * 2\n\nprint(half(8))\n";

async function subjects(draft: string) {
  return (await succeed("git log --reverse --format=%s", draft)).trim().split("\n");
}

testWith(
  ["git", "python3"],
  "a draft is a clean git repository with one commit a change",
  () =>
    withDraft({ "a.py": CODE, "data/notes.txt": "x\r\n" }, async ({ base, draft }) => {
      const again = await ok("write_file", { base, rel_path: "a.py", content: CODE });
      assert.deepEqual([again.wrapped, again.functions_wrapped, again.committed], [true, 2, false]);
      await ok("create_project", { base });
      assert.deepEqual(await subjects(draft), [
        "ouroboros: init draft",
        "ouroboros: write a.py (+2 wrapped)",
        "ouroboros: write data/notes.txt",
      ]);
      assert.equal(await succeed("git status --porcelain && git fsck --no-dangling", draft), "");
      assert.deepEqual((await ok("list_files", { base })).files, [
        ".gitignore",
        "a.py",
        "data/notes.txt",
        "ouroboros_runtime.py",
      ]);
      assert.equal((await ok("read_file", { base, rel_path: "data/notes.txt" })).content, "x\r\n");
      assert.notEqual((await ok("read_file", { base, rel_path: "a.py" })).content, CODE);
      assert.equal(
        (await ok("read_file", { base, rel_path: "a.py", unwrapped: true })).content,
        CODE,
      );
    }),
);

testWith(
  ["git", "python3"],
  "source that does not parse is not stored",
  () =>
    withDraft({ "a.py": CODE }, async ({ base, draft }) => {
      const before = Deno.readTextFileSync(join(draft, "a.py"));
      await refused(
        "write_file",
        { base, rel_path: "a.py", content: "x = 1\ndef f(:\n" },
        /a\.py: line 2/,
      );
      assert.equal(Deno.readTextFileSync(join(draft, "a.py")), before);
      assert.equal((await subjects(draft)).length, 2);
    }),
);

Deno.test("a path cannot leave the draft or enter .git", () =>
  withDraft({ "file.txt": "" }, async ({ outside, base, draft }) => {
    writeFiles(outside, { "mine.txt": "mine" });
    Deno.symlinkSync(outside, join(draft, "out"));
    Deno.symlinkSync(join(outside, "new.txt"), join(draft, "dangling"));
    Deno.symlinkSync(".git", join(draft, "history"));
    const paths = [
      "../x",
      "a/../../x",
      join(outside, "x"),
      ".git/config",
      "sub/.GIT/x",
      "out/mine.txt",
    ];
    for (const rel_path of [...paths, "dangling", "history/config", "file.txt/x", ".", "a\0b"]) {
      await refused("write_file", { base, rel_path, content: "x" }, /relative path of a file/);
      await refused("read_file", { base, rel_path }, /relative path of a file/);
    }
    assert.equal(Deno.readTextFileSync(join(outside, "mine.txt")), "mine");
    assert.equal(entryAt(join(outside, "new.txt")), undefined);
  }));

testWith(
  ["git"],
  "writes that arrive together all land, from one process or several",
  () =>
    withDraft({}, async ({ base, draft }) => {
      await Promise.all([
        ...[1, 2, 3, 4, 5, 6].map((n) =>
          ok("write_file", { base, rel_path: `${n}.txt`, content: `${n}` })
        ),
        ...[7, 8, 9].map((n) => ouroboros(["write", base, `${n}.txt`], { input: `${n}` })),
      ]);
      assert.equal((await subjects(draft)).length, 10);
      assert.equal(await succeed("git status --porcelain && cat ?.txt", draft), "123456789");
    }),
);

testWith(
  ["git"],
  "what a command changed is committed before a write replaces it",
  () =>
    withDraft({ "a.txt": "first", "d/x.txt": "x" }, async ({ base, draft }) => {
      await ok("execute", { base, command: ["sh", "-c", "printf second > a.txt; rm -r d"] });
      await ok("write_file", { base, rel_path: "a.txt", content: "third" });
      assert.equal(await succeed("git show HEAD~1:a.txt", draft), "second");
      await ok("write_file", { base, rel_path: "d", content: "now a file" });
      assert.equal(await succeed("git status --porcelain && git fsck --no-dangling", draft), "");
    }),
);

testWith(
  ["git"],
  "a write that was killed before its commit gets it with the next change",
  () =>
    withDraft({}, async ({ base, draft }) => {
      writeFiles(base, {
        "draft/a.txt": "a",
        ".ouroboros/pending.json": JSON.stringify({ files: ["a.txt"], subject: "write a.txt" }),
      });
      await ok("write_file", { base, rel_path: "b.txt", content: "b" });
      assert.deepEqual((await subjects(draft)).slice(1), [
        "ouroboros: write a.txt",
        "ouroboros: write b.txt",
      ]);
    }),
);

testWith(
  ["python3"],
  "execute records the calls, keeps the status and ends the run",
  () =>
    withDraft({ "a.py": `${CODE}raise SystemExit(3)\n` }, async ({ base }) => {
      const run = await ok("execute", { base, command: ["python3", "a.py"] });
      assert.deepEqual([run.returncode, run.stdout, run.timed_out], [3, "4\n", false]);
      assert.deepEqual(readRecords(run.debug_info).at(-1), {
        p: "exec",
        cmd: ["python3", "a.py"],
        rc: 3,
        out: "4\n",
        err: "",
      });
      const { records } = await ok("read_trace", { path: run.debug_info });
      assert.deepEqual([records[0].name, records[0].file, records[0].line], ["half", "a.py", 1]);
      await refused(
        "execute",
        { base, command: ["no-such-program"] },
        /"no-such-program" was not found/,
      );
      await refused("execute", { base: join(base, "none"), command: ["true"] }, /create_project/);
    }),
);

testWith(
  ["git", "python3"],
  "a draft can start from a folder, which stays as it is",
  () =>
    withFolder(
      { "src/pkg/a.py": CODE, "src/.gitignore": "*.log\n", "src/x.log": "", "src/bad.py": "def (" },
      async (folder) => {
        const from = join(folder, "src"), base = join(folder, "base");
        const reply = await ok("create_project", { base, from });
        assert.deepEqual([reply.functions_wrapped, reply.refused.length], [2, 1]);
        assert.equal(Deno.readTextFileSync(join(from, "pkg/a.py")), CODE);
        assert.ok(!(await ok("list_files", { base })).files.includes("x.log"));
        assert.equal((await subjects(reply.draft)).at(-1), "ouroboros: import (+2 wrapped)");
        assert.equal(
          (await ok("execute", { base, command: ["python3", "pkg/a.py"] })).stdout,
          "4\n",
        );
        await refused("create_project", { base, from }, /already has files/);
      },
    ),
);

testWith(
  ["git"],
  "a draft with its history inside keeps that history",
  () =>
    withFolder({ "draft/a.txt": "a" }, async (base) => {
      const draft = join(base, "draft");
      await succeed(
        "git init -q && git add . && git -c user.name=t -c user.email=t@t commit -qm old",
        draft,
      );
      await ok("create_project", { base });
      await ok("write_file", { base, rel_path: "b.txt", content: "b" });
      assert.deepEqual(await subjects(draft), ["old", "ouroboros: write b.txt"]);
    }),
);

testWith(
  ["git"],
  "a build file that comes after its sources moves their helper, in git too",
  () =>
    withDraft(
      { "src/App/A.cs": "class A { int F() => 1; }\n", "src/app.csproj": "<Project/>" },
      async ({ base, draft }) => {
        const { files } = await ok("list_files", { base });
        assert.match(
          files.filter((name: string) => /Runtime/.test(name)).join(),
          /^src\/OuroborosRuntime\w*\.cs$/,
        );
        assert.equal(await succeed("git status --porcelain", draft), "");
      },
    ),
);

testWith(
  ["git"],
  "the user's git may keep its files as it likes, and what is staged stays staged",
  () =>
    withDraft({ "a.txt": "a" }, async ({ base, draft }) => {
      await succeed(
        "git update-index --index-version 4 --split-index && git config index.skipHash true && echo s > s.txt && git add s.txt && git gc -q",
        draft,
      );
      await ok("write_file", { base, rel_path: "b.txt", content: "b" });
      assert.equal(
        await succeed("git status --porcelain && git show --format= --name-only", draft),
        "A  s.txt\nb.txt\n",
      );
    }),
);

testWith(["git"], "a draft needs no git", () =>
  withFolder({}, async (base) => {
    for (const args of [["create", base], ["write", base, "a.txt"]]) {
      await ouroboros(args, { input: "a", env: { PATH: base } });
    }
    const draft = join(base, "draft");
    assert.deepEqual(await subjects(draft), ["ouroboros: init draft", "ouroboros: write a.txt"]);
    assert.equal(await succeed("git status --porcelain", draft), "");
  }));
