import assert from "node:assert/strict";
import { join } from "node:path";
import { withTrace } from "../../lib/trace/index/open.ts";
import { linesBearingOn } from "../../lib/trace/query/suspects/assertion.ts";
import { inquire } from "../../lib/trace/query/suspects/inquiry.ts";
import { rankSuspects } from "../../lib/trace/query/suspects/rank.ts";
import { withProject } from "../run/project.ts";
import { testWith } from "../support/toolchains.ts";
import { ask, PYTEST } from "./shop.ts";

Deno.test("statements bear on an assertion through the variables that they set or use", () => {
  const texts = [
    "func TestIt(t *testing.T) {",
    "  cart, err := NewCart()",
    '  other := Load("cart")',
    "  cart.Add(",
    "    tea)",
    "  got := cart.Total()",
    "  t.Log(other.got == 1)",
    "  if got != 3 {",
    '    t.Fatal("wrong")',
    "  }",
    "  Close(got)",
  ];
  const lines = new Map(texts.map((text, at) => [at + 1, text]));
  const bearing = linesBearingOn({ lines, statements: new Set([2, 3, 4, 6, 7, 8, 9, 11]) }, 9);
  assert.deepEqual([...bearing].sort((a, b) => a - b), [2, 4, 5, 6, 8, 9, 10]);
});

const LABELS = {
  "labels.py": `def prefix():
    return "#"
def is_blank(text):
    return len(text) < 2
def label(text):
    start = prefix()
    if is_blank(text):
        return start
    return start + text
`,
  "test_it.py": `from labels import label
def test_a():
    assert label("tea") == "#tea"
def test_b():
    assert label("rum") == "#rum"
def test_c():
    short = label("x")
    long = label("gin")
    assert short == "#x"
`,
};

testWith(
  ["pytest"],
  "a predicate is blamed for its turn, in the call that the assertion is about",
  () =>
    withProject(LABELS, async (project) => {
      const path = join(project.project, "../t.info");
      const { stdout } = await ask(project, "why", "--trace", path, "--", ...PYTEST);
      assert.match(stdout, /label:7 > is_blank\(text='x'\) → True/);
      const clues = await withTrace(path, undefined, async (trace) => {
        const { suspects } = await rankSuspects(trace, await inquire(trace));
        return suspects.map(({ definition, evidence: { steered, untried } }) => [
          trace.definitionOf({ definition }).name,
          { steers: steered > 0, untried },
        ]);
      });
      assert.deepEqual(Object.fromEntries(clues), {
        is_blank: { steers: true, untried: 1 },
        label: { steers: false, untried: 1 },
        prefix: { steers: false, untried: 0 },
      });
      assert.equal(clues.at(-1)![0], "prefix");
    }),
);
