import assert from "node:assert/strict";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { ok } from "../support/call.ts";
import { CHECKOUT, ouroboros } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { testWith } from "../support/toolchains.ts";
import { additions, exec, recordsOf, times, withTraceFile } from "../trace/traces.ts";
import { type Open, textOf, withBrowser } from "./browser.ts";

const picture = async (page: Page) => {
  await page.evaluate("new Promise(requestAnimationFrame)");
  return await page.evaluate("document.querySelector('canvas').toDataURL()");
};

/** Runs `use` on the open report of some records. */
function withReport(
  open: Open,
  records: unknown[],
  use: (page: Page, reply: { bytes: number; folded: number }) => Promise<void>,
) {
  return withTraceFile(records, async (path) => {
    const reply = await ok("trace_report", { path, output: `${path}.html` });
    const page = await open(reply.output);
    await use(page, reply);
    await page.close();
  });
}

function leadsToTheFailingCall(open: Open) {
  const source = Deno.readTextFileSync(join(CHECKOUT, "examples/discount/checkout.js"));
  return withFolder(
    { "app/checkout.js": `${source}function refund(order) {}\n` },
    async (folder) => {
      const options = { cwd: folder, env: { XDG_CACHE_HOME: join(folder, "cache") } };
      await ouroboros("run --dir app --trace t.info -- node checkout.js".split(" "), options);
      const { stdout } = await ouroboros(["report", "t.info", "--output", "r.html"], options);
      assert.equal(JSON.parse(stdout).calls, 15);
      assert.ok(!Deno.readTextFileSync(join(folder, "r.html")).includes(folder));

      const page = await open(join(folder, "r.html"), "dark");
      await page.getByRole("treeitem").first().click();
      assert.equal(
        await textOf(page, "#summary"),
        "15 calls 2 raised 0 in flight 1 never called 0 malformed",
      );
      assert.match(
        await textOf(page, "#details"),
        /^checkout checkout.js:23 order .* → "paid 49.5"/,
      );

      await page.keyboard.press("/");
      await page.keyboard.type("AMOUNT=85");
      assert.equal(await textOf(page, "#found"), "1 call");
      assert.equal(await page.getByRole("treeitem").count(), 3);
      await page.keyboard.press("Enter");
      const failing =
        /^discount checkout.js:14 amount 85 code "vip" raised TypeError: .* Called from total/;
      assert.match(await textOf(page, "#details"), failing);
      for (const key of ["Escape", "ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
      assert.match(await textOf(page, "#details"), /^isKnown .* code "vip"/);
      for (const key of ["Home", "ArrowLeft"]) await page.keyboard.press(key);
      assert.equal(await page.getByRole("treeitem").count(), 10);
      await page.getByRole("button", { name: "2 raised" }).click();
      assert.match(await textOf(page, "#details"), failing);

      const whole = await picture(page);
      await page.locator("#timeline").press("f");
      assert.notEqual(await picture(page), whole);
      await page.locator("#canvas").click({ position: { x: 600, y: 72 } });
      assert.match(await textOf(page, "#details"), /^total /);

      await page.getByRole("button", { name: "1 never called" }).click();
      assert.match(
        await textOf(page, "tbody tr:first-child"),
        new RegExp(`^refund ?never called checkout.js:${source.split("\n").length} 0`),
      );
      await page.getByRole("button", { name: "Function", exact: true }).click();
      assert.deepEqual(
        await page.locator("tbody .name").allInnerTexts(),
        ["checkout", "discount", "isKnown", "refund", "total", "total.reduce callback"],
      );
      await page.getByRole("tab", { name: "Output" }).click();
      assert.match(await textOf(page, "#output"), /payment failed/);

      const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
      const dark = await background();
      await page.getByRole("button", { name: "Light", exact: true }).click();
      assert.notEqual(await background(), dark);
    },
  );
}

function keepsText(open: Open) {
  const markup = "</script><!--<script><img src=x onerror=alert(1)>$&";
  const text = `${markup}\x1b[2J\u202e`;
  const call = { fn: text, file: text, th: text, id: text, params: [text], a: text, x: text };
  const records = [
    ...recordsOf([call, { fn: "hang" }]),
    "garbage",
    exec(1, { cmd: [text], out: text }),
  ];
  return withReport(open, records, async (page) => {
    await page.getByRole("tab", { name: "Exceptions" }).click();
    await page.locator(".failure.raised").click();
    const shown = `${markup}\\x1b[2J\\u202e`;
    assert.equal(await textOf(page, "h1"), shown);
    assert.equal((await textOf(page, "#details")).split(shown).length - 1, 6);
    await page.getByRole("tab", { name: "Functions" }).click();
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await textOf(page, "#summary"), /1 raised 1 in flight .* 1 malformed/);
    await page.getByRole("button", { name: "1 in flight" }).click();
    assert.match(await textOf(page, "#details"), /^hang app.py:3 in flight/);
  });
}

function foldsALargeTrace(open: Open) {
  // Values this long also make the page pack its data.
  const calls = additions(60_000).map((call) => ({ ...call, r: "r".repeat(300) }));
  const failing = times(300, (n) => ({ fn: "parse", a: `${n}`, x: `ValueError: bad ${n}.` }));
  calls.splice(
    30_000,
    0,
    { fn: "batch", r: "0", calls: failing },
    { fn: "wait", th: "1.2" } as never,
  );
  return withReport(
    open,
    recordsOf([{ fn: "main", r: "0", calls }]),
    async (page, { bytes, folded }) => {
      assert.ok(bytes < 2e6, `${bytes}`);
      assert.equal(folded, 10_303);
      assert.match(
        await textOf(page, "#notes"),
        /^10,303 of 60,303 calls are folded.*all 300 that raised and all 1 in flight/,
      );
      assert.match(await textOf(page, "#details"), /^wait .* Called from main/);
      await page.getByRole("searchbox").fill("ValueError");
      assert.equal(await textOf(page, "#found"), "300 calls among those not folded");
      await page.getByRole("searchbox").fill("ValueError 150.");
      assert.match(
        await textOf(page, "#tree"),
        /^main ?\(\) → 0 49,698 hidden 10,303 calls folded .* batch.* parse ?\(150\)/,
      );
    },
  );
}

testWith(["chromium", "node"], "the report", (t) =>
  withBrowser(async (open) => {
    await t.step("of a real run leads to the failing call", () => leadsToTheFailingCall(open));
    await t.step("shows markup and escapes as text", () => keepsText(open));
    await t.step("of a large trace keeps every failure and its callers", () =>
      foldsALargeTrace(open));
    await t.step("of an empty trace says so", () =>
      withReport(open, [], async (page) => {
        assert.match(await textOf(page, "#notes"), /holds no calls/);
        assert.equal(await textOf(page, "#tree"), "There are no calls.");
      }));
  }));
