// What every way of installing must be able to do.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { callProgram } from "../../lib/system/programs.ts";
import { VERSION } from "../../lib/version.ts";
import { prepareTour } from "../../scripts/tour.ts";
import { CHECKOUT } from "../support/cli.ts";
import { writeFiles } from "../support/folder.ts";

/** An installed copy: the words that start its two commands, and a folder to work in. */
export interface Installed {
  cli: string[];
  server: string[];
  folder: string;
  env: Record<string, string>;
}

const SOURCES = {
  "a.py": "def one():\n    return 1\n",
  "a.js": "function one() { return 1; }\n",
  "b.ts": "function one(): number { return 1; }\n",
  "c.tsx": "function One(): unknown { return <b />; }\n",
  "a.c": "int one(void) { return 1; }\n",
  "a.cpp": "int one() { return 1; }\n",
  "a.go": "package a\n\nfunc one() int { return 1 }\n",
  "A.java": "class A { int one() { return 1; } }\n",
  "A.cs": "class A { int One() { return 1; } }\n",
  "a.ex": "defmodule A do\n  def one, do: 1\nend\n",
};

const WRITER = `def save(path):
    try:
        open(path, "w").close()
        return "written"
    except OSError:
        return "refused"
import sys
print(save("inside"), save(sys.argv[1]))
sys.exit(3)
`;

/** Runs the installed command line. */
export function call({ cli, folder, env }: Installed, args: string[], input?: string) {
  return callProgram(cli[0], [...cli.slice(1), ...args], { cwd: folder, env, input });
}

/** The reply of a command that must succeed. */
export async function reply(installed: Installed, args: string[], input?: string) {
  const { code, stdout, stderr } = await call(installed, args, input);
  assert.equal(code, 0, stdout + stderr);
  return JSON.parse(stdout);
}

/** Runs `use` with a function that calls a tool of the installed server, and expects success. */
export async function converse(
  { server: [command, ...args], folder, env }: Installed,
  use: (tool: (name: string, input: object) => Promise<any>, client: Client) => Promise<void>,
) {
  const client = new Client({ name: "test", version: "0" });
  await client.connect(
    new StdioClientTransport({
      command,
      args,
      cwd: folder,
      env: { ...Deno.env.toObject(), ...env },
    }),
  );
  try {
    await client.listTools();
    await use(async (name, input) => {
      const result: any = await client.callTool({ name, arguments: { ...input } }, undefined, {
        timeout: 300_000,
      });
      assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
      return result.structuredContent ?? result.content[0].text;
    }, client);
  } finally {
    await client.close();
  }
}

/** The version, and the exit status of wrong usage and of a failure. */
export async function checkCommandLine(installed: Installed) {
  assert.deepEqual(await call(installed, ["--version"]), {
    code: 0,
    stdout: `${VERSION}\n`,
    stderr: "",
  });
  assert.equal((await call(installed, ["no-such-command"])).code, 2);
  assert.equal((await call(installed, ["trace", "no-such.info"])).code, 1);
}

/** The README's first command, with nothing but the answer and the trace's path printed. */
export async function checkWhy(installed: Installed) {
  cpSync(join(CHECKOUT, "examples/discount"), join(installed.folder, "discount"), {
    recursive: true,
  });
  const { code, stdout, stderr } = await call(installed, [
    "why",
    "--dir",
    "discount",
    "--",
    "node",
    "--test",
  ]);
  assert.equal(code, 1, stdout + stderr);
  assert.match(stdout, /FAILED[^]*SUSPECTS[^]*discount\(.*"vip"\) raised TypeError/);
  assert.match(stderr, /^(trace: .*\n)+$/);
}

/** Every grammar loads, and every tool answers. */
export async function checkServer(installed: Installed) {
  const root = join(installed.folder, "tour");
  writeFiles(join(root, "sources"), SOURCES);
  await converse(installed, async (tool) => {
    for (const name of Object.keys(SOURCES).filter((name) => !/\.c(pp)?$/.test(name))) {
      const { symbols } = await tool("document_symbols", { path: join(root, "sources", name) });
      assert.match(symbols[0].name, /one/i, name);
    }
    for (const [language, code] of [["c", SOURCES["a.c"]], ["cpp", SOURCES["a.cpp"]]]) {
      assert.equal((await tool("wrap_code_snippet", { language, code })).functions_wrapped, 1);
    }
    const replies: Record<string, any> = {};
    for (const { name, arguments: input } of prepareTour(root).flat()) {
      replies[name] = await tool(name, input);
    }
    assert.match(replies.trace_run.digest, /discount\(amount=85, code="vip"\) raised TypeError/);
    assert.match(replies.explain_failure, /test_heavy[^]*return 5/);
    assert.match(replies.execute.stdout, /paid 63.75/);
    assert.equal(replies.call_hierarchy.calls[0].name, "total");
  });
}

/** `execute` and `run` record, pass the status on, and keep a command inside, under one mechanism. */
export async function checkConfinement(installed: Installed, mechanism: "bubblewrap" | "landlock") {
  const base = join(installed.folder, mechanism), outside = join(base, "outside");
  const flags = ["--json", mechanism === "landlock" ? "--landlock" : []].flat();
  writeFiles(base, { "plain/main.py": WRITER });
  await reply(installed, ["create", base]);
  await reply(installed, ["write", base, "main.py"], WRITER);
  for (const words of [["execute", base], ["run", "--confined", "--dir", join(base, "plain")]]) {
    const command = [...words, ...flags, "--", "python3", "main.py", outside];
    const { code, stdout, stderr } = await call(installed, command);
    assert.equal(code, 3, stdout + stderr);
    const ran = JSON.parse(stdout);
    assert.equal(ran.stdout, "written refused\n");
    assert.match(ran.confinement.mechanism, new RegExp(mechanism));
    assert.equal((await reply(installed, ["trace-stats", ran.debug_info])).calls_parsed, 2);
  }
}

/** After `checkServer`: the report carries its page, and `export` may reach a collector. */
export async function checkViews(installed: Installed) {
  const trace = join(installed.folder, "tour/failing.info");
  await reply(installed, ["report", trace, "--output", "report.html"]);
  assert.match(Deno.readTextFileSync(join(installed.folder, "report.html")), /<style.*<script/s);
  let requests = 0;
  await using collector = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    requests++;
    return Response.json({});
  });
  const endpoint = `http://127.0.0.1:${collector.addr.port}`;
  await reply(installed, ["export", trace, "--format", "otlp", "--endpoint", endpoint]);
  assert.equal(requests, 1);
}
