import assert from "node:assert/strict";
import { snapshot, withProject } from "../run/project.ts";
import { writeFiles } from "../support/folder.ts";
import { withServer } from "../support/mcp.ts";
import { testWith } from "../support/toolchains.ts";
import { ask, MENDED, PYTEST, SHOP } from "./shop.ts";

testWith(
  ["pytest"],
  "why shows the faulty line, and failures and show read its trace",
  () =>
    withProject(SHOP, async (shop) => {
      const before = snapshot(shop.project);
      const { code, stdout: text } = await ask(shop, "why", "--", ...PYTEST);
      assert.equal(code, 1);
      assert.deepEqual(snapshot(shop.project), before);
      assert.match(
        text,
        /^2 of 5 tests failed\.\n\nFAILED tests\/test_cart\.py::test_two \S+:15\n/,
      );
      assert.match(text, /assert 80 == 72/);
      assert.match(text, /Likewise: test_three\n/);
      assert.match(text, /\n1\. best_coupon shop\/coupons\.py:1 {2}2 failing, 1 passing/);
      assert.match(text, /total:9 > best_coupon\(coupons=\[20, 28\], price=100\) → 80/);
      assert.match(text, /\n4! +if off < best: {2}│ false\n5- +best = off\n/);
      assert.doesNotMatch(text, /TypeError|\d\. test_/);
      assert.ok(text.length < 2000, text);
      assert.match(Deno.readTextFileSync(/Output: (.*)/.exec(text)![1]), /2 failed, 3 passed/);

      const { tests, failed, suspects } = JSON.parse((await ask(shop, "failures")).stdout);
      assert.deepEqual(tests, { passed: 3, failed: 2, skipped: 0, unfinished: 0 });
      assert.deepEqual(failed.map(({ name, line }) => [name, line]), [
        ["tests/test_cart.py::test_two", 15],
        ["tests/test_cart.py::test_three", 18],
      ]);
      const { call_id, likelihood: _, ...first } = suspects[0];
      const place = { name: "best_coupon", file: "shop/coupons.py", line: 1 };
      assert.deepEqual(first, { ...place, lines: [4], failed: 2, passed: 1 });

      writeFiles(shop.project, MENDED);
      const shown = (await ask(shop, "show", "--call-id", call_id)).stdout;
      assert.match(
        shown,
        /best = coupons\[0\] {2}│ best=20\n3 +for .*│ ×1 off=28\n4 +if off < best/,
      );
      const small = (await ask(shop, "show", "--call-id", call_id, "--budget", "330")).stdout;
      assert.ok(small.trimEnd().length <= 330 && /left out/.test(small), small);

      const mended = await ask(shop, "why", "--", ...PYTEST);
      assert.deepEqual([mended.code, mended.stdout.split("\n")[0]], [0, "All 5 tests passed."]);
    }),
);

testWith(
  ["pytest"],
  "explain_failure works confined, for one test, within a budget",
  () =>
    withProject(SHOP, ({ project: dir, env }) =>
      withServer(async ({ tool }) => {
        const text = await tool("explain_failure", {
          dir,
          command: PYTEST,
          test: "three",
          budget: 1200,
        });
        assert.match(text, /FAILED \S+test_three[^]*1\. best_coupon[^]*if off < best/);
        assert.doesNotMatch(text, /test_two/);
        assert.ok(text.length <= 1200);
        const { error } = await tool("trace_failures", { path: dir, test: "four" });
        assert.match(error, /No test's name has four.*test_two/);
      }, { env })),
);

testWith(
  ["pytest"],
  "show without steps tells what is known, and how to record the rest",
  () =>
    withProject(SHOP, async (shop) => {
      await shop.run(PYTEST);
      const { stdout } = await ask(shop, "show", "--name", "total", "--test", "test_plain");
      assert.match(
        stdout,
        /\n7 +price = subtotal\(items\) {2}│ subtotal\(items=\[40, 60\]\) → 100\n/,
      );
      assert.match(stdout, /\n8 +if coupons:\n9- +price = best_coupon/);
      assert.match(stdout, /ouroboros run --lines total -- env PYTHONPATH=\. pytest/);
    }),
);

testWith(["pytest"], "failures with different causes are each told", () =>
  withProject({
    ...SHOP,
    "shop/tax.py": "def vat(price):\n    return price * 2\n",
    "tests/test_tax.py": "from shop.tax import vat\ndef test_tax():\n    assert vat(10) == 12\n",
  }, async (shop) => {
    const { stdout } = await ask(shop, "why", "--", ...PYTEST);
    assert.match(stdout, /FAILED \S+test_two[^]*?\n1\. best_coupon/);
    assert.match(stdout, /FAILED \S+test_tax[^]*?\n1\. vat[^]*return price \* 2/);
    assert.equal(stdout.match(/^\d\. (vat|best_coupon) /gm)!.length, 2);
  }));

testWith(["pytest"], "code that ran at import can be a suspect", () =>
  withProject({
    "rates.py": "def load():\n    return {'vat': 2}\nRATES = load()\n",
    "test_all.py": "import rates\ndef test_it():\n    assert rates.RATES['vat'] == 20\n",
  }, async (project) => {
    const { stdout } = await ask(project, "why", "--", ...PYTEST);
    assert.match(stdout, /1\. load rates\.py:1 .*at import[^]*return \{'vat': 2\}/);
  }));

testWith(
  ["pytest"],
  "a helper's assertion is told at its caller, and a suspect with the constants that it uses",
  () =>
    withProject({
      "tax.py": "RATE = 2\nUNUSED = 5\ndef vat(price):\n    return price * RATE // 100\n",
      "test_tax.py": "from tax import vat\ndef same(a, b):\n    assert a == b\n" +
        "def test_it():\n    same(vat(200), 40)\n",
    }, async (project) => {
      const { stdout } = await ask(project, "why", "--", ...PYTEST);
      assert.match(stdout, /\n5! +same\(vat\(200\), 40\) {2}│ vat\(…\) → 4/);
      assert.match(stdout, /\nIt refers to:\n1 {2}RATE = 2\n\n/);
    }),
);
