import assert from "node:assert/strict";
import { join } from "node:path";
import { type FollowedCall, followTrace } from "../../lib/present/follow/follow.ts";
import { followedLines } from "../../lib/present/follow/lines.ts";
import { ok } from "../support/call.ts";
import { DENO_ENV, entryPoint, until } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { additions, exec, recordsOf, textOf, withTraceFile } from "../trace/traces.ts";

/** Runs `use` while a trace is followed, and gives the calls that were told. */
async function following(
  path: string,
  query: object,
  use: (calls: FollowedCall[], notes: string[]) => Promise<void>,
) {
  const calls: FollowedCall[] = [], notes: string[] = [], stop = new AbortController();
  const done = (async () => {
    for await (const news of followTrace(path, query, stop.signal)) {
      calls.push(...news.calls);
      notes.push(...news.notes);
    }
  })();
  await use(calls, notes).finally(() => stop.abort());
  await done.catch((error) => assert.equal(error.name, "AbortError"));
  return calls;
}

const append = (path: string, text: string) => Deno.writeTextFileSync(path, text, { append: true });

Deno.test("following waits for the trace, for a torn line, and starts again after a cut", () =>
  withFolder({}, async (folder) => {
    const path = join(folder, "debug.info"), text = textOf(recordsOf(additions(2)));
    const told = await following(folder, { outcome: "result" }, async (calls, notes) => {
      await until(() => notes.length === 1);
      append(path, text.slice(0, -9));
      await until(() => calls.length === 1);
      append(path, text.slice(-9));
      await until(() => calls.length === 2);
      Deno.utimeSync(path, 1, 1);
      await new Promise((resume) => setTimeout(resume, 300));
      Deno.writeTextFileSync(path, textOf([...recordsOf(additions(1), "q"), "junk"]));
      await until(() => notes.length === 3);
      assert.match(notes.join("\n"), /^Waiting.*\n.*cut or replaced.*\n1 malformed line/);
    });
    assert.deepEqual(told.map(({ call_id }) => call_id), ["p-1", "p-2", "q-1"]);
  }));

Deno.test("following honours filters and tail, and loses nothing of a long backlog", () =>
  withTraceFile([...recordsOf(additions(4500)), exec()], async (path) => {
    const all = await following(path, {}, (_, notes) => until(() => notes.length));
    assert.deepEqual(all.map(({ index }) => index), [...Array(4500).keys()]);
    const some = await following(path, { contains: "a=44", tail: 2 }, async (calls) => {
      await until(() => calls.length === 2);
      append(path, textOf(recordsOf(additions(46), "q")));
      await until(() => calls.length === 3);
    });
    assert.deepEqual(some.map(({ args }) => args), ["4498, 1", "4499, 1", "44, 1"]);
    await assert.rejects(followTrace(path, { nth: 1 }).next(), /do not apply/);
    await assert.rejects(
      followTrace(path, { function: "(", regex: true }).next(),
      /Invalid regular/,
    );
  }));

Deno.test("readable lines cannot steer a terminal", () =>
  withTraceFile(
    recordsOf([{ fn: "f", params: ["s"], a: "\x1b[2J", x: "E: a\nb" }]),
    async (path) => {
      const lines = followedLines("text", path, {});
      assert.equal(
        (await lines.next()).value,
        "00:00:00.000     2µs  f(s=\\x1b[2J) raised E: a\\nb",
      );
      await lines.return(undefined);
    },
  ));

testWith(
  ["node"],
  "--follow prints a running program's calls, and the one that it waits in",
  () =>
    withFolder({
      "app.js": `const fs = require("fs");
      function add(a, b) { return a + b; }
      function wait() { while (!fs.existsSync("go")) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20); }
      add(1, 2); wait();`,
    }, async (folder) => {
      await ok("wrap_file", { path: join(folder, "app.js") });
      const args = [...entryPoint("cli.ts"), "trace", folder, "--follow"];
      const child = new Deno.Command(Deno.execPath(), {
        args,
        env: DENO_ENV,
        stdout: "piped",
        stderr: "null",
      }).spawn();
      let printed = "";
      const reading = (async () => {
        for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) printed += text;
      })();
      const program = succeed("node app.js", folder);
      try {
        await until(() => printed.includes("in_flight")).finally(() =>
          append(join(folder, "go"), "")
        );
        await until(() => printed.split("\n").length > 3);
      } finally {
        child.kill();
        await Promise.all([child.status, reading, program]);
      }
      assert.deepEqual(
        printed.trim().split("\n").map((line) => JSON.parse(line)).map((one) =>
          `${one.name} ${one.outcome_kind}`
        ),
        ["add result", "wait in_flight", "wait result"],
      );
    }),
);
