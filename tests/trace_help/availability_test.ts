import assert from "node:assert/strict";
import { BUDGET, countedText } from "../../bench/trace_help/arms.ts";
import { judgeAvailability } from "../../bench/trace_help/availability.ts";
import { Evidence } from "../../bench/trace_help/evidence.ts";
import { drawQuestions } from "../../bench/trace_help/questions.ts";
import { readTruth } from "../../bench/trace_help/truth.ts";
import { shopTrace, withShop } from "./shop.ts";

Deno.test("two recordings of one program give one trace", () => {
  assert.equal(shopTrace(9, "one"), shopTrace(9, "other"));
});

Deno.test("questions follow the seed, spread over the run, and have true answers", () => {
  const truth = readTruth(shopTrace(1000));
  const items = drawQuestions(truth, 10, "a");
  assert.deepEqual(items, drawQuestions(truth, 10, "a"));
  assert.notDeepEqual(items, drawQuestions(truth, 10, "b"));
  const answers = (kind: string) =>
    items.filter(({ question }) => question.kind === kind).map(({ answer }) => answer);
  const tenths = answers("arguments").map((n) => Math.floor((Number(n) - 1) / 100));
  assert.deepEqual(tenths, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  assert.deepEqual(answers("count"), ["1000", "1000"]);
  assert.deepEqual(answers("called"), ["yes", "no"]);
  assert.deepEqual(answers("raised"), new Array(10).fill("price"));
  for (const { question, answer } of items) {
    if (question.kind !== "returned") continue;
    assert.equal(Number(answer), Number(question.args) * (question.name === "sell" ? 3 : 2));
  }
});

Deno.test("nothing is asked that has two answers or a cut one", () => {
  const trace = shopTrace(3).replaceAll('"a":"2"', '"a":"1"').replaceAll('"a":"3"', '"a":"[3, …]"');
  const items = drawQuestions(readTruth(trace), 99, "a");
  assert.deepEqual(items.filter(({ question }) => question.kind === "returned"), []);
  assert.equal(items.filter(({ question }) => question.kind === "arguments").length, 4);
});

Deno.test("the baseline gives exact counts, and what can be told from its two ends", () => {
  const seen = new Evidence().readCounted(countedText(shopTrace(1000)));
  const args = (nth: number) => seen.answer({ kind: "arguments", name: "sell", nth });
  assert.deepEqual([2, 500, 999, -1].map(args), ["2", undefined, "999", "1000"]);
  const result = (args: string) => seen.answer({ kind: "returned", name: "sell", args });
  assert.deepEqual(["2", "500", "999"].map(result), ["6", undefined, "2997"]);
  const origin = (exception: string) => seen.answer({ kind: "raised", exception });
  assert.deepEqual(["E: no 7", "E: no 497"].map(origin), ["price", undefined]);
  assert.equal(seen.answer({ kind: "count", name: "sell" }), "1000");
  assert.equal(seen.answer({ kind: "called", name: "refund" }), "no");
});

Deno.test("a digest's value answers only for its own call, and only if it is whole", () => {
  const seen = new Evidence().readDigest(
    "CALLS of functions: name ×count\na.py: tick ×9+, A.b ×4, .c ×5\n add ×40\n" +
      "  #3,40 (a=1, b=2) → 3 ×7\n  #5 (a=2, b=2) → 'abc…\n neg ×1 (a=5) → -5",
  );
  const count = (name: string) => seen.answer({ kind: "count", name });
  assert.deepEqual(["add", "A.c", "tick", "sub"].map(count), ["40", "5", undefined, undefined]);
  const result = (args: string) => seen.answer({ kind: "returned", name: "add", args });
  assert.deepEqual(["1, 2", "2, 2", "5"].map(result), ["3", undefined, undefined]);
  const args = (nth: number) => seen.answer({ kind: "arguments", name: "add", nth });
  assert.deepEqual([3, -1, 7].map(args), ["1, 2", "1, 2", undefined]);
});

Deno.test("all that is read from the real digest and replies is true", async () => {
  for (const sales of [10, 400]) {
    await withShop(sales, 25, async (trial) => {
      assert.ok(trial.texts.counted!.length <= BUDGET);
      assert.equal(trial.texts.whole === undefined, sales === 400);
      const outcomes = await judgeAvailability(trial);
      const verdicts = (arm: string) =>
        [...new Set(outcomes.filter((one) => one.arm === arm).map((one) => one.verdict))].sort();
      const expected = sales === 10 ? ["right"] : ["right", "unknown"];
      assert.deepEqual([verdicts("counted"), verdicts("digest")], [expected, expected]);
      assert.deepEqual(verdicts("queries"), ["right"]);
    });
  }
});

Deno.test("an exception's origin is read only for the messages that a digest lists", () => {
  const seen = new Evidence().readDigest(
    "EXCEPTIONS\n get(k=1) raised E: no 1 [×9 caught a.py:1 id=p-2]\n   < main\n" +
      "   also: no 2 ×3 | no 3 | … 4 more: read_trace outcome=raised",
  );
  const origins = ["E: no 1", "E: no 2", "E: no 3", "E: no 4", "F: no 2"]
    .map((exception) => seen.answer({ kind: "raised", exception }));
  assert.deepEqual(origins, ["get", "get", "get", undefined, undefined]);
});
