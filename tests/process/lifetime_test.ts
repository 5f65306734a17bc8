import assert from "node:assert/strict";
import { join } from "node:path";
import { entryAt } from "../../lib/system/files.ts";
import { ok } from "../support/call.ts";
import { ouroboros, startOuroboros, until } from "../support/cli.ts";
import { withDraft } from "../support/draft.ts";
import { withServer } from "../support/mcp.ts";
import { readRecords } from "../support/records.ts";
import { shell } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { MECHANISMS } from "./mechanisms.ts";

const HANG = `import time
def wait(reason):
    print("waiting", flush=True)
    open("started", "w").close()
    time.sleep(600)
wait("for ever")
`;

/** A daemon that leaves its session, its parent and its environment, and holds a lock while it lives. */
const DAEMON =
  "(setsid env -i flock held sh -c 'touch locked; sleep 600' &); until [ -e locked ]; do sleep 0.05; done";

async function daemonIsDead(draft: string) {
  assert.ok(entryAt(join(draft, "locked")), "the daemon never started");
  assert.equal((await shell("flock -w 20 held true", draft)).code, 0, "the daemon lives on");
}

const UNCONFINED = {
  name: "unconfined",
  needs: [],
  policy: { unconfined: true },
  flags: ["--unconfined"],
};

for (const { name, needs, policy, flags } of [...MECHANISMS, UNCONFINED]) {
  const tools = [...needs, "setsid", "flock", "python3"];

  testWith(
    tools,
    `${name}: a cancelled command ends whole, and tells what was in flight`,
    () =>
      withDraft({ "hang.py": HANG }, async ({ base, draft }) => {
        const cancel = new AbortController();
        const command = ["sh", "-c", `${DAEMON}; python3 hang.py`];
        const running = ok("execute", { base, command }, { policy, signal: cancel.signal });
        await until(() => entryAt(join(draft, "started")));
        cancel.abort();
        const { cancelled, stdout, in_flight } = await running;
        assert.deepEqual([cancelled, stdout, in_flight[0].args], [true, "waiting\n", "'for ever'"]);
        await daemonIsDead(draft);
      }),
  );

  testWith(
    tools,
    `${name}: a command's daemon does not outlive it`,
    () =>
      withDraft({}, async ({ base, draft }) => {
        assert.equal(
          (await ok("execute", { base, command: ["sh", "-c", DAEMON] }, { policy })).returncode,
          0,
        );
        await daemonIsDead(draft);
      }),
  );

  testWith(
    tools,
    `${name}: killing the tool kills the command`,
    () =>
      withDraft({}, async ({ base, draft }) => {
        const tool = startOuroboros([
          "execute",
          base,
          ...flags,
          "--",
          "sh",
          "-c",
          `${DAEMON}; sleep 600`,
        ]);
        await until(() => entryAt(join(draft, "locked")));
        tool.kill("SIGKILL");
        await tool.status;
        await daemonIsDead(draft);
      }),
  );

  testWith(
    needs,
    `${name}: endless output times out, and keeps its head and tail`,
    () =>
      withDraft({}, async ({ base }) => {
        const command = ["sh", "-c", "echo first; yes é"];
        const run = await ok("execute", { base, command, timeout: 2 }, { policy });
        assert.deepEqual([run.timed_out, run.returncode, run.output_cut], [true, 124, true]);
        assert.match(run.stdout, /^first\né\n[^]*… \d+ characters cut …[é\n\ufffd]*$/);
        assert.ok(run.stdout.length < 17_000);
        const [{ out, cut, timed_out }] = readRecords(run.debug_info);
        assert.deepEqual([out.slice(0, 5), cut, timed_out], ["first", true, true]);
      }),
  );
}

Deno.test("the command line passes all of the streams and the status through", () =>
  withDraft({}, async ({ base }) => {
    const script = "cat; seq 100000; echo oops >&2; exit 7";
    const { code, stdout, stderr } = await ouroboros(["execute", base, "--", "sh", "-c", script], {
      input: "in\n",
    });
    assert.deepEqual([code, stdout.split("\n").length, stdout.slice(0, 5), stderr], [
      7,
      100_002,
      "in\n1\n",
      "oops\n",
    ]);
  }));

testWith(
  ["python3", "setsid", "flock"],
  "the server reports progress, answers meanwhile, and cancels",
  () =>
    withDraft({ "hang.py": HANG }, ({ base, draft }) =>
      withServer(async ({ tool }) => {
        assert.equal((await tool("execute", { base, command: ["cat"] })).stdout, "");
        const cancel = new AbortController(), progress: string[] = [];
        const running = tool("execute", {
          base,
          command: ["sh", "-c", `${DAEMON}; python3 hang.py`],
        }, {
          signal: cancel.signal,
          onprogress: ({ message }: { message: string }) => progress.push(message),
        });
        await until(() => progress.length && entryAt(join(draft, "started")));
        assert.ok((await tool("list_files", { base })).files.includes("started"));
        cancel.abort();
        await assert.rejects(running);
        await daemonIsDead(draft);
      })),
);

testWith(
  ["setsid", "flock"],
  "a server that loses its client ends the command and the run",
  () =>
    withDraft({}, async ({ base, draft }) => {
      await withServer(async ({ tool }) => {
        tool("execute", { base, command: ["sh", "-c", `${DAEMON}; sleep 600`] }).catch(() => {});
        await until(() => entryAt(join(draft, "locked")));
      });
      await daemonIsDead(draft);
      assert.equal(readRecords(join(draft, "debug.info")).at(-1).cancelled, true);
    }),
);
