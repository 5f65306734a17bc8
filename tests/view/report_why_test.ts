import assert from "node:assert/strict";
import { join } from "node:path";
import { type Project, withProject } from "../run/project.ts";
import { ok } from "../support/call.ts";
import { ouroboros } from "../support/cli.ts";
import { testWith } from "../support/toolchains.ts";
import { textOf, textsOf, withBrowser } from "./browser.ts";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const CART = `function worth(coupon) {
  return coupon.off;
}
class Cart {
  price = 100;
  redeem(coupons) {
    let best = 0; // ${MARKUP}
    for (const coupon of coupons) {
      const off = worth(coupon);
      if (off > 50) {
        continue;
      }
      best = Math.max(best, off);
    }
    if (best === 0) {
      return "nothing";
    }
    let sum = 0;
    for (let n = 1; n <= 100; n++) {
      sum += n;
    }
    for (const row of ["a", "b"]) {
      for (const column of [1, 2, 3]) {
        sum = row + column;
      }
    }
    this.price -= best;
    return "${MARKUP}";
  }
}
module.exports = { Cart };
`;
const TESTS = `const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Cart } = require("./cart.js");
function priceWith(...offs) {
  const cart = new Cart();
  cart.redeem(offs.map((off) => ({ off })));
  return cart.price;
}
test("no coupon", () => assert.equal(priceWith(), 100));
test("a small coupon", () => assert.equal(priceWith(5), 95));
test("a large coupon", () => {
  assert.equal(priceWith(10, 60, 20), 40);
});
test("only a large coupon", () => {
  assert.equal(priceWith(70), 30);
});
`;

const why = ({ project, env }: Project, report: string, ...command: string[]) =>
  ouroboros(["why", "--trace", "../t.info", "--report", report, "--", ...command], {
    cwd: project,
    env,
  });

testWith(
  ["chromium", "node"],
  "the page of why shows the failed test, its suspects and their source",
  (t) =>
    withProject({ "cart.js": CART, "cart.test.js": TESTS }, async (shop) => {
      const [path, trace] = ["r.html", "t.info"].map((name) => join(shop.project, "..", name));

      await t.step("why refuses to replace another file, before it runs anything", async () => {
        const { stdout, stderr } = await why(shop, "cart.js", "node", "--test");
        assert.match(stdout + stderr, /cart\.js is not an earlier report/);
        assert.equal(Deno.readTextFileSync(join(shop.project, "cart.js")), CART);
        assert.throws(() => Deno.statSync(trace));
      });

      const { code, stdout: text } = await why(shop, path, "node", "--test");
      assert.equal(code, 1);
      assert.ok(text.includes(`\nReport: ${path}`), text);

      await withBrowser(async (open) => {
        const page = await open(path);
        const line = (number: number) => `.line:has(.number:text-is("${number}"))`;
        const next = (loop: number) => page.getByLabel("Next round").nth(loop).click();
        const chosen = () => textOf(page, "#details h2");

        await t.step("it opens on a failed test and the suspects that the text names", async () => {
          assert.match(await textOf(page, "#subtitle"), /^2 of 4 tests failed\./);
          const [, name] = /^FAILED (.+) cart\.test\.js/m.exec(text)!;
          assert.equal(await textOf(page, "#cause h2"), name);
          assert.match(await textOf(page, "#cause"), /assert\.equal\(priceWith\(.*strictly equal/);
          const listed = [...text.matchAll(/^\d\. (.*)/gm)].map(([, one]) =>
            one.replace("  ", " ")
          );
          assert.deepEqual(await textsOf(page, ".suspect"), listed);
          assert.equal(await chosen(), "Cart.redeem");
          assert.match(await textOf(page, "#tree"), /Cart\.redeem.* 2 tests passed/);
          assert.doesNotMatch(await textOf(page, "#tree"), /small coupon/);
          await page.getByLabel("Next failed test").click();
          assert.notEqual(await textOf(page, "#cause h2"), name);
          assert.match(await textOf(page, ".line.faulted"), /assert\.equal\(priceWith/);
        });

        await t.step("a call is its source, with values, marks and what it changed", async () => {
          await page.getByRole("searchbox").fill("redeem 60");
          await page.getByRole("treeitem").filter({ hasText: "Cart.redeem" }).first().click();
          await page.keyboard.press("Escape");
          assert.equal(await textOf(page, "#cause h2"), "a large coupon");
          assert.match(await textOf(page, ".given"), /^this Cart.*price: 100.* coupons \[/);
          assert.equal(await textOf(page, ".effect"), "this.price: 100 → 80");
          assert.match(await textOf(page, line(10)), /×3 false, true, false$/);
          assert.deepEqual(await textsOf(page, ".line.unrun .number"), ["16"]);
          assert.ok((await textsOf(page, ".line.suspected .number")).includes("11"));
          assert.ok((await textOf(page, line(7))).includes(MARKUP));
          assert.ok((await textOf(page, "#details .value.result")).includes(MARKUP));
          assert.equal(await page.locator("img").count(), 0);
        });

        await t.step("rounds are stepped through, also of long and nested loops", async () => {
          await next(0);
          await next(0);
          assert.match(await textOf(page, line(9)), /worth ?\(coupon=\{off: 60\}\) → 60 off=60$/);
          assert.deepEqual(await textsOf(page, ".line.unrun .number"), ["13", "16"]);
          await page.getByLabel("Previous round").nth(1).click();
          assert.match(await textOf(page, line(20)), /sum=5050$/);
          await page.keyboard.press("Enter");
          assert.match(await textOf(page, line(20)), /sum=4950$/);
          for (const loop of [2, 2, 3, 3]) await next(loop);
          assert.match(await textOf(page, line(24)), /sum="b2"$/);
          assert.deepEqual(
            await textsOf(page, ".stepper output"),
            ["round 2 of 3", "round 99 of 100", "round 2 of 2", "round 2 of 3"],
          );
        });

        await t.step("a callee opens from its line, and the address follows", async () => {
          await page.locator(`${line(9)} .callee`).click();
          assert.match(await textOf(page, "#details"), /^worth .* coupon \{off: 60\} → 60/);
          await page.getByRole("tab", { name: "Functions" }).click();
          await page.getByRole("searchbox").pressSequentially("wor");
          await page.reload();
          await page.locator("tbody tr").waitFor();
          assert.deepEqual(await textsOf(page, "tbody .name"), ["worth"]);
          assert.match(await textOf(page, "#details"), /^worth .* coupon \{off: 60\}/);
          await page.goBack();
          assert.equal(await page.getByRole("searchbox").inputValue(), "");
          await page.goBack();
          assert.ok(await page.getByRole("tree").isVisible());
          await page.goBack();
          assert.equal(await chosen(), "Cart.redeem");

          const [, id] = /^\[1\] .*\[id=(\S+)\]$/m.exec(text)!;
          await page.goto(`${page.url().split("#")[0]}#call=${id}`);
          assert.ok((await textOf(page, ".facts")).endsWith(`id ${id}`));

          await page.goto(`${page.url()}-gone`);
          assert.match(await page.getByRole("alert").innerText(), /not in this page/);
          await page.goBack();
          assert.ok(await page.getByRole("alert").isHidden());
        });

        await t.step("the calls keep their room beside the suspects and the timeline", async () => {
          const room = async () => (await page.getByRole("tree").boundingBox())!.height;
          await page.getByRole("button", { name: "Timeline" }).click();
          const shared = await room();
          assert.ok(shared > 130, `${shared}`);
          await page.getByLabel("Assertion and suspects").click();
          assert.ok(await room() > shared + 100);
          await page.getByLabel("Assertion and suspects").click();
        });

        await t.step("at 700 pixels nothing lies beyond the edge", async () => {
          await page.setViewportSize({ width: 700, height: 800 });
          for (const name of ["Functions", "Exceptions", "Output", "Calls"]) {
            await page.getByRole("tab", { name }).click();
            const tooWide = await page.evaluate(
              `[...document.querySelectorAll("html, .card, .bar, .story, [role=tabpanel]")]
                .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.outerHTML)`,
            );
            assert.deepEqual(tooWide, []);
          }
          assert.ok((await page.locator(".source").boundingBox())!.width > 640);
        });

        await t.step("report gives the same page, or that of one test or run", async () => {
          const suspects = await textsOf(page, ".suspect");
          const show = async (choice: object) => {
            await ok("trace_report", { path: trace, output: path, ...choice });
            await page.goto(page.url().split("#")[0]);
            await page.locator("#details h2").waitFor();
          };
          await show({});
          assert.deepEqual(await textsOf(page, ".suspect"), suspects);
          await show({ test: "only a large", run: 1 });
          assert.equal(await textOf(page, "#cause h2"), "only a large coupon");
          await show({ test: "small" });
          assert.ok(await page.locator("#cause").isHidden());
          assert.match(await textOf(page, "#tree"), /^1 test passed/);
        });
      });
    }),
);
