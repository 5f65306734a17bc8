import assert from "node:assert/strict";
import { runQuery } from "../../bench/trace_help/arms.ts";
import { interview } from "../../bench/trace_help/interview.ts";
import { Journal } from "../../bench/trace_help/journal.ts";
import { chat, type Message, type Model } from "../../bench/trace_help/model.ts";
import { withFolder } from "../support/folder.ts";
import { withShop } from "./shop.ts";

/** Serves `answer` on loopback as a chat API, and lists the chats that it was sent. */
async function withMock(
  answer: (messages: Message[], number: number) => string | Response,
  use: (model: Model, chats: Message[][]) => Promise<void>,
) {
  const chats: Message[][] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { model, temperature, max_tokens, messages } = await request.json();
    assert.deepEqual(
      [new URL(request.url).pathname, request.headers.get("authorization")],
      ["/v1/chat/completions", "Bearer k"],
    );
    assert.deepEqual([model, temperature, max_tokens], ["mock", 0, 9]);
    const content = answer(messages, chats.push(messages));
    return typeof content === "string"
      ? Response.json({ choices: [{ message: { content } }] })
      : content;
  });
  const endpoint = `http://127.0.0.1:${server.addr.port}/v1/`;
  try {
    await use({ endpoint, name: "mock", maxTokens: 9, key: "k" }, chats);
  } finally {
    await server.shutdown();
  }
}

Deno.test("every arm gets source, command and output, and only one gets three queries", () =>
  withShop(10, 1, (trial, folder) =>
    withMock(
      (messages) => `QUERY: trace_stats {"name":"sell"${messages.length === 2 ? "," : ""}}`,
      async (model, chats) => {
        const outcomes = await interview(trial, new Journal(`${folder}/replies`, model));
        assert.equal(outcomes.length, trial.items.length * 5);
        assert.ok(outcomes.every(({ verdict }) => verdict === "unknown"));
        for (const [, { content }] of chats) {
          assert.match(content, /THE SOURCE[^]*THE COMMAND[^]*THE OUTPUT/);
        }
        assert.doesNotMatch(chats[0][1].content, /"p":"in"|CALLS/);
        const turns = chats.filter((messages) => messages.length === 8);
        assert.equal(turns.length, trial.items.length);
        assert.ok(chats.every((messages) => messages.length <= 8));
        assert.match(turns[0][3].content, /must be a JSON object/);
        assert.match(turns[0][5].content, /"total_calls":10,/);
      },
    )));

Deno.test("an interrupted run resumes, and asks nothing twice", () =>
  withShop(400, 1, (trial, folder) =>
    withMock(
      (_, number) =>
        number === 5
          ? new Response("busy", { status: 503 })
          : "<think>ANSWER: 1</think>It is é.\nANSWER: 400",
      async (model, chats) => {
        const path = `${folder}/replies`;
        await assert.rejects(interview(trial, new Journal(path, model)), /answered 503: busy/);
        Deno.writeTextFileSync(path, '{"key":"torn', { append: true });
        const outcomes = await interview(trial, new Journal(path, model));
        assert.equal(chats.length, outcomes.length + 1);
        const right = outcomes.filter(({ verdict }) => verdict === "right");
        assert.deepEqual(right.map(({ kind }) => kind), ["count", "count", "count", "count"]);
        assert.deepEqual(await interview(trial, new Journal(path, model)), outcomes);
        assert.equal(chats.length, outcomes.length + 1);
      },
    )));

Deno.test("a reply that is no completion is refused, not graded", () =>
  withMock(
    () => new Response("<html>"),
    (model) => assert.rejects(chat(model, []), /did not send a chat completion/),
  ));

Deno.test("a file that is no journal is left alone", () =>
  withFolder({ notes: "mine" }, (folder) => {
    assert.throws(() => new Journal(`${folder}/notes`, {} as Model), /not a journal/);
    assert.equal(Deno.readTextFileSync(`${folder}/notes`), "mine");
  }));

Deno.test("a model's query reads the trial's trace and nothing else", () =>
  withShop(3, 1, async ({ trace }, folder) => {
    const path = `${folder}/other.info`;
    assert.match(
      await runQuery(trace, { tool: "trace_stats", input: { path } }),
      /"total_calls":6/,
    );
    for (const tool of ["write_file", "trace_diff"]) {
      assert.match(await runQuery(trace, { tool, input: { other: path } }), /listed tools/);
    }
  }));
