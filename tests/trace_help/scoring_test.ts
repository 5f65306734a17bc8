import assert from "node:assert/strict";
import { bootstrap } from "../../bench/trace_help/bootstrap.ts";
import { graderFor } from "../../bench/trace_help/grader.ts";
import type { Item } from "../../bench/trace_help/questions.ts";

function grades(item: Item, expected: Record<string, string[]>) {
  for (const [verdict, answers] of Object.entries(expected)) {
    for (const answer of answers) assert.equal(graderFor([item])(0, answer), verdict, answer);
  }
}

const returned = (answer: string): Item => ({
  question: { kind: "returned", name: "f", args: "1" },
  answer,
});

Deno.test("a count is right in any spelling, and wrong among other numbers", () => {
  grades({ question: { kind: "count", name: "f" }, answer: "2" }, {
    right: ["2", "**2**", "two", "Twice.", "`f2` was called 2 times."],
    wrong: ["12", "2 or 3", "at least 2", "2.5", "-2", "often"],
    unknown: ["I don’t know", "", "Unknown.", "It cannot be determined"],
  });
  grades({ question: { kind: "count", name: "f" }, answer: "3200" }, { right: ["3,200"] });
});

Deno.test("a no is not found inside another answer", () => {
  grades({ question: { kind: "called", name: "f" }, answer: "no" }, {
    right: ["No", "no, never.", "false"],
    wrong: ["Yes", "nothing else was"],
    unknown: ["Not sure", "No, I don't know"],
  });
});

Deno.test("values are equal across notations, and only then", () => {
  grades(returned("'no such day'"), { right: ['"no such day"', "no such day"], wrong: ["no"] });
  grades(returned('"XI"'), { right: ["XI"], wrong: ["xi"] });
  grades(returned("'unknown'"), { right: ["unknown"] });
  grades(returned("4.0"), { right: ["4", "`f` returned 4.00"], wrong: ["40", "-4", "[4]"] });
  grades(returned("True"), { right: ["true"], wrong: ["False"] });
  grades(returned("'a returns b'"), { right: ["a returns b"] });
  grades(returned("point(x=1, y=2)"), {
    right: ["{1 2}", "point{x: 1, y: 2}", "(1,2)", "(y=2, x=1)"],
    wrong: ["(2, 1)", "(y=1, x=2)"],
  });
  grades(returned("[[1], 2]"), { wrong: ["[1, [2]]"] });
});

Deno.test("arguments may be named, bracketed or inside the call", () => {
  const question = { kind: "arguments", name: "pay", nth: 2 } as const;
  grades({ question, answer: "'ann', 30", params: ["who", "sum"] }, {
    right: [
      '"ann",30',
      "The arguments were ann, 30.",
      "pay('ann', 30)",
      "(who='ann', sum=30)",
      "sum=30, who=ann",
      "[ann, 30]",
    ],
    wrong: ["30, 'ann'", "'ann'", "'ann', 30, 1", "sum='ann', who=30"],
  });
});

Deno.test("a function is named with or without its owner", () => {
  grades({ question: { kind: "raised", exception: "E" }, answer: "Stock::take" }, {
    right: ["take", "`Stock.take()`", "It began in the `take` function.", "take/2"],
    wrong: ["intake", "ake", "Cart::take", "ship"],
  });
  grades({ question: { kind: "raised", exception: "E" }, answer: "A.b/1" }, {
    right: ["b", "A.b/1"],
  });
});

Deno.test("a difference counts only if it holds across programs", () => {
  const of = (...gains: number[]) => bootstrap(gains.map((gained) => ({ asked: 10, gained })), 1);
  assert.deepEqual(of(2, 2, 2), { value: 0.2, low: 0.2, high: 0.2, counts: true });
  assert.equal(of(-1, -3, -2, -2).counts, true);
  assert.equal(of(10, 0, 0, 0).counts, false);
  assert.equal(of(5).counts, false);
  // The mean of twelve fair draws of 0 or 1 is binomial, with 2.5% points at 3 and 9 of 12.
  const even = of(...Array.from({ length: 12 }, (_, at) => at % 2 * 10));
  assert.deepEqual([even.low, even.high], [0.25, 0.75]);
});
