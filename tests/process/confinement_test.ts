import assert from "node:assert/strict";
import { join } from "node:path";
import { withDenoPermissions } from "../../lib/languages/javascript/toolchain/deno_permissions.ts";
import { entryAt } from "../../lib/system/files.ts";
import { callProgram } from "../../lib/system/programs.ts";
import { call, ok } from "../support/call.ts";
import { CHECKOUT, DENO_ENV, entryPoint, ouroboros } from "../support/cli.ts";
import { withDraft } from "../support/draft.ts";
import { writeFiles } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { MECHANISMS } from "./mechanisms.ts";

for (const { name, needs, policy, flags } of MECHANISMS) {
  const sh = (base: string, script: string, more = {}) =>
    ok("execute", { base, command: ["sh", "-c", script] }, { policy: { ...policy, ...more } });

  testWith(
    needs,
    `${name}: nothing outside changes, until the user allows it`,
    () =>
      withDraft({}, async ({ outside, base }) => {
        const mine = join(outside, "mine.txt");
        writeFiles(outside, { "mine.txt": "mine" });
        for (
          const script of [
            `echo x > ${mine}`,
            `sh -c 'echo x >> ${mine}'`,
            `rm ${mine}`,
            `mv ${mine} .`,
            `truncate -s 0 ${mine}`,
            `ln -s ${mine} soft && echo x > soft`,
            `ln ${mine} hard`,
            `mkdir ${outside}/new`,
            "mkdir ../clean",
            "echo x > .git/config",
          ]
        ) assert.notEqual((await sh(base, script)).returncode, 0, script);
        assert.equal(Deno.readTextFileSync(mine), "mine");

        const inside = await sh(
          base,
          `cat ${mine} > copy && cp copy "$TMPDIR" && cp copy "$XDG_CACHE_HOME" && echo "$TMPDIR"`,
        );
        assert.equal(inside.returncode, 0, inside.stderr);
        assert.equal(entryAt(inside.stdout.trim()), undefined);
        assert.match(inside.confinement.mechanism, new RegExp(name));

        await sh(base, `printf a > ${mine}`, { allowWrite: [outside] });
        const free = await sh(base, `printf b >> ${mine}`, { unconfined: true });
        assert.deepEqual([Deno.readTextFileSync(mine), free.confinement.mechanism], ["ab", "none"]);
      }),
  );

  testWith(
    needs,
    `${name}: credentials and secret variables are out of reach`,
    () =>
      withDraft({}, async ({ outside, base }) => {
        const HOME = join(outside, "home");
        writeFiles(HOME, {
          ".ssh/id": "fake-key ",
          ".netrc": "fake-netrc ",
          ".config/app": "setting ",
        });
        Deno.symlinkSync(".ssh", join(HOME, "keys"));
        const env = {
          HOME,
          GITHUB_TOKEN: "fake-token",
          DB: "pg://u:fake-url@h",
          MY_API_KEY: "named",
          TOKENIZER: "t",
        };
        const script =
          "cd; cat .ssh/id keys/id .netrc .config/app; echo $GITHUB_TOKEN $DB $MY_API_KEY $TOKENIZER;" +
          "cat /proc/[0-9]*/environ /proc/$PPID/task/*/environ | grep -ao 'fake-t[o]ken' | head -1";
        const run = async (...more: string[]) =>
          JSON.parse(
            (await ouroboros(["execute", base, "--json", ...more, "--", "sh", "-c", script], {
              env,
            })).stdout,
          );
        const confined = await run(...flags, "--allow-env", "MY_API_KEY");
        assert.equal(confined.stdout, "setting named t\n");
        assert.ok(confined.confinement.withheld_variables.includes("GITHUB_TOKEN"));
        assert.ok(confined.confinement.unreadable.includes(join(HOME, ".ssh")));
        assert.match((await run("--unconfined")).stdout, /fake-key fake-netrc setting fake-token/);
      }),
  );

  testWith(
    [...needs, "python3"],
    `${name}: another program's Unix socket is closed`,
    () =>
      withDraft({}, async ({ outside, base }) => {
        const path = join(outside, "daemon.sock");
        using _ = Deno.listen({ transport: "unix", path });
        const script =
          `python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect("${path}")'`;
        const { returncode, confinement } = await sh(base, script);
        const isAdmitted = confinement.not_enforced.includes(
          "connections to other programs' Unix sockets",
        );
        assert.equal(returncode === 0, isAdmitted);
        assert.equal((await sh(base, script, { unconfined: true })).returncode, 0);
      }),
  );

  testWith(
    [...needs, "git"],
    `${name}: what a command leaves behind leads nowhere, and history stays`,
    () =>
      withDraft({ "a.txt": "work" }, async ({ outside, base, draft }) => {
        const mine = join(outside, "mine.txt");
        writeFiles(outside, { "mine.txt": "mine" });
        await sh(
          base,
          `rm -rf ./* ./.[!.]*; git init -q .; git config core.fsmonitor 'touch ${outside}/ran'
         printf '#!/bin/sh\\ntouch ${outside}/ran' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
         ln -s ${mine} debug.info; ln -s ${mine} ouroboros_runtime.py; ln -s ${mine} taken.txt; mkfifo pipe`,
        );
        await ok("write_file", { base, rel_path: "b.txt", content: "b" });
        assert.equal(
          (await call("write_file", { base, rel_path: "b.py", content: "def f(): pass\n" })).ok,
          false,
        );
        assert.equal((await call("read_file", { base, rel_path: "pipe" })).ok, false);
        assert.deepEqual((await ok("finish", { base })).synced, ["b.txt"]);
        assert.equal(await succeed("git status >/dev/null && git show HEAD:a.txt", draft), "work");
        assert.deepEqual([Deno.readTextFileSync(mine), entryAt(join(outside, "ran"))], [
          "mine",
          undefined,
        ]);
      }),
  );
}

Deno.test("a deno program may write the draft and no more, and records unasked", () =>
  withDraft({
    "main.ts":
      `function may(path: string) { return Deno.permissions.querySync({ name: "write", path }).state; }
      console.log(may("x"), may("../x"));`,
  }, async ({ base }) => {
    for (const flags of [[], ["-A"], ["--allow-write"]]) {
      const run = await ok("execute", {
        base,
        command: [Deno.execPath(), "run", ...flags, "main.ts"],
      });
      assert.equal(run.stdout, "granted prompt\n", run.stderr);
      assert.equal((await ok("trace_stats", { path: run.debug_info, run: "last" })).total_calls, 2);
    }
  }));

Deno.test("only deno's own flags are rewritten", () => {
  const rewritten = (line: string) =>
    withDenoPermissions(line.split(" "), "/d", ["/d"], true).join(" ");
  const [write, read, env] = ["--allow-write=/d", "--allow-read=/d", "--allow-env=OUROBOROS_*"];
  assert.equal(
    rewritten("deno run -c x.json -RW main.ts -A"),
    `deno run ${write} ${env} -c x.json -R main.ts -A`,
  );
  assert.equal(
    rewritten("deno test a.ts -W -- -W"),
    `deno test ${write} ${read} ${env} a.ts -- -W`,
  );
  assert.equal(rewritten("deno fmt -W"), "deno fmt -W");
  assert.equal(rewritten("node run -A"), "node run -A");
});

Deno.test("with no mechanism, execute refuses and names the flag", () =>
  withDraft({}, async ({ base }) => {
    const withoutFfi = (...more: string[]) => {
      const [run, ...rest] = entryPoint("cli.ts");
      const args = [run, "--deny-ffi", ...rest.map((arg) => arg === "-A" ? "-RWES" : arg)];
      args.splice(1, 0, "--allow-run");
      return callProgram(
        Deno.execPath(),
        [...args, "execute", base, ...more, "--", "echo", "ran"],
        {
          cwd: CHECKOUT,
          env: DENO_ENV,
        },
      );
    };
    const refusal = await withoutFfi("--landlock");
    assert.equal(refusal.code, 1, refusal.stderr);
    assert.match(JSON.parse(refusal.stdout).error, /--unconfined/);
    assert.equal((await withoutFfi("--unconfined")).stdout, "ran\n");
  }));
