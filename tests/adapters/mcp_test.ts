import assert from "node:assert/strict";
import { join } from "node:path";
import { fitReply } from "../../lib/adapters/fit_reply.ts";
import { ouroboros } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { withServer } from "../support/mcp.ts";
import { testWith } from "../support/toolchains.ts";

const DISCOUNT = `def discount(price, percent):
    return price - price / percent

for percent in (10, 0):
    print(discount(200, percent))
`;

testWith(
  ["python3"],
  "the SDK's client goes from an empty folder to a clean copy",
  () =>
    withFolder({}, (base) =>
      withServer(async ({ tool }) => {
        const { clean } = await tool("create_project", { base });
        const written = await tool("write_file", {
          base,
          rel_path: "discount.py",
          content: DISCOUNT,
        });
        assert.deepEqual([written.functions_wrapped, written.committed], [1, true]);
        const run = await tool("execute", { base, command: ["python3", "discount.py"] });
        assert.deepEqual([run.returncode, run.stdout], [1, "180.0\n"]);
        const { calls_parsed, records } = await tool("read_trace", {
          path: run.debug_info,
          outcome: "raised",
        });
        assert.deepEqual([calls_parsed, records[0].args], [2, "200, 0"]);
        assert.match(await tool("trace_digest", { path: run.debug_info }), /ZeroDivisionError/);
        assert.equal((await tool("finish", { base, unwrap: true })).instrumentation_removed, true);
        assert.equal(Deno.readTextFileSync(join(clean, "discount.py")), DISCOUNT);
      })),
);

Deno.test("the tool list is whole, true and cheap", () =>
  withServer(async ({ client }) => {
    const { tools } = await client.listTools();
    const named = (hint: string) =>
      tools.filter(({ annotations }) => (annotations as Record<string, unknown>)[hint]).map((
        { name },
      ) => name).sort();
    assert.equal(tools.length, 29);
    assert.deepEqual(named("openWorldHint"), ["execute", "explain_failure", "trace_run"]);
    assert.deepEqual(named("destructiveHint"), [
      "execute",
      "explain_failure",
      "finish",
      "stop_run",
      "trace_run",
      "unwrap",
      "wrap_file",
      "wrap_functions",
      "write_file",
    ]);
    assert.equal(named("readOnlyHint").length, 19);
    assert.deepEqual(tools.filter((tool) => !tool.outputSchema).map(({ name }) => name).sort(), [
      "call_tree",
      "explain_failure",
      "show_call",
      "stop_run",
      "trace_diff",
      "trace_digest",
      "value_origin",
      "wait_run",
    ]);
    const cost = JSON.stringify(
      tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
      null,
      0,
    );
    assert.ok(cost.length <= 18_000, `${cost.length} characters`);
    assert.doesNotMatch(cost, /"type":\[|exclusiveMinimum|\$ref/);

    const instructions = client.getInstructions()!;
    assert.ok(
      instructions.startsWith("The loop is instrument -> run -> observe\n") &&
        instructions.length < 2000,
    );
    for (const { name } of tools) assert.ok(instructions.includes(name), name);
    const { prompts } = await client.listPrompts();
    const { messages } = await client.getPrompt({
      name: prompts[0].name,
      arguments: { path: "shop" },
    });
    assert.match(JSON.stringify(messages), /shop.*calls_parsed, malformed and in_flight/);
    await assert.rejects(client.getPrompt({ name: prompts[0].name }), { code: -32602 });
  }));

Deno.test("a bad request gets a short refusal, and all are answered after the input closes", async () => {
  const call = (name: string, input: object) => ({
    method: "tools/call",
    params: { name, arguments: input },
    jsonrpc: "2.0",
  });
  const long = "x".repeat(3e6),
    tooLong = call("wrap_code_snippet", { id: 9, code: "x".repeat(11e6) });
  const lines = [
    { id: 1, ...tooLong },
    { ...tooLong, id: "second" },
    { id: 3, ...call(long, {}) },
    { id: 4, ...call("read_trace", { path: "a", [long]: 1 }) },
    { id: 5, ...call("read_trace", { path: long }) },
    { id: 6, method: "tools/list" },
    { id: 7, ...call("wrap_code_snippet", { language: "python", code: "def f(): pass\n" }) },
  ].map((request) => JSON.stringify(request));
  const { code, stdout } = await ouroboros(["mcp"], { input: ["{", ...lines].join("\n") });
  const answers = stdout.trimEnd().split("\n");
  for (const answer of answers) assert.ok(answer.length < 3000, answer.slice(0, 600));
  const outcomes = answers.map((line) => JSON.parse(line))
    .map(({ id, error, result }) => [id, error?.code ?? result.structuredContent.ok]);
  assert.deepEqual([code, Object.fromEntries(outcomes)], [0, {
    undefined: -32700,
    1: -32600,
    second: -32600,
    3: -32602,
    4: false,
    5: false,
    6: -32600,
    7: true,
  }]);
});

Deno.test("a failure is a reply, and no argument loosens confinement", () =>
  withFolder({}, (base) =>
    withServer(async ({ tool }) => {
      assert.match((await tool("read_trace", { path: join(base, "none") })).error, /none/);
      assert.match((await tool("wrap_file", { path: 7 })).error, /^path: .*string/);
      assert.match(
        (await tool("execute", { base, command: ["true"], unconfined: true })).error,
        /unconfined/,
      );
      assert.match(await tool("trace_digest", { path: join(base, "none") }), /^\{"ok":false/);
    })));

Deno.test("a long file comes in parts, and long output by its ends", () =>
  withFolder({}, (base) =>
    withServer(async ({ tool }) => {
      const content = '"🐍\n'.repeat(30_000);
      await tool("create_project", { base });
      await tool("write_file", { base, rel_path: "long.txt", content });
      let read = "";
      for (let offset = 0; offset !== undefined;) {
        const part = await tool("read_file", { base, rel_path: "long.txt", offset });
        read += part.content;
        offset = part.next_offset;
      }
      assert.equal(read, content);
      const script = "head -c 99999 /dev/zero; echo end; head -c 99999 /dev/zero >&2";
      const run = await tool("execute", { base, command: ["sh", "-c", script] });
      assert.deepEqual([run.output_cut, run.stdout.slice(-4), run.truncated], [
        true,
        "end\n",
        undefined,
      ]);
    })));

Deno.test("any other long reply says what it left out", () => {
  const files = Array.from({ length: 20_000 }, (_, n) => `file${n}`);
  const reply = fitReply(
    { ok: true, count: 7, files, nested: { text: "x".repeat(90_000) } },
    "Ask for less.",
  );
  assert.ok(JSON.stringify(reply).length <= 40_000);
  assert.equal(reply.count, 7);
  assert.match(
    String(reply.truncated),
    /files \(the first \d+ of 20000 kept\), nested .* Ask for less\.$/,
  );
});
