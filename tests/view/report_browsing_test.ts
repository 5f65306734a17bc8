import assert from "node:assert/strict";
import { join } from "node:path";
import { withProject } from "../run/project.ts";
import { ok } from "../support/call.ts";
import { ouroboros } from "../support/cli.ts";
import { testWith } from "../support/toolchains.ts";
import { textOf, textsOf, withBrowser } from "./browser.ts";

/** `dive` fills the timeline's width, on more rows than are in sight. */
const PROGRAM = `
function nap(ms) { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms); }
function dive(depth) { return depth < 30 ? dive(depth + 1) : nap(400); }
function attempt(Kind) { try { raise(Kind); } catch {} }
function raise(Kind) { throw new Kind("no"); }
function attemptAll() { for (let n = 0; n < 60; n++) attempt(eval("(class Kind" + n + " extends Error { name = 'Kind" + n + "' })")); }
function tick() {}
function label(colour, count, shape) { return count; }
function paint() { label("red", 1, "square"); label("red", 2, "circle"); label("blue", 3, "square"); }
function main() {
  paint();
  for (const ms of [1, 40, 2]) doze(ms);
  dive(0);
  attemptAll();
  for (let n = 0; n < 150; n++) tick();
  console.log("\\x1b[31mred\\x1b[0m alert");
}
function doze(ms) { nap(ms); }
main();
`;

const SCALES = { s: 1, ms: 1e-3, µs: 1e-6 };
const seconds = (text: string) => parseFloat(text) * SCALES[/[µm]?s/.exec(text)![0]];

testWith(
  ["chromium", "node"],
  "the page of a run can be browsed",
  (t) =>
    withProject({ "app.js": PROGRAM }, async ({ project, env }) => {
      const command = "run --max-calls 100 --trace t.info -- node app.js";
      await ouroboros(command.split(" "), { cwd: project, env });
      const [path, output] = [join(project, "t.info"), join(project, "r.html")];
      const { calls } = await ok("trace_report", { path, output });

      await withBrowser(async (open) => {
        const page = await open(output);
        const tab = (name: string) => page.getByRole("tab", { name }).click();
        const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
        const rows = () => textsOf(page, ".row");
        const chosen = () => textOf(page, "#details");
        const cells = (name: string) => textsOf(page, `tr:has(.name:text-is("${name}")) td`);
        const find = async (words: string) => {
          await page.getByRole("searchbox").fill(words);
          await page.keyboard.press("Enter");
        };

        await t.step("every kind of exception can be reached", async () => {
          await press("All 60 kinds");
          const kinds = (await textsOf(page, "#exceptions .failure")).map((one) =>
            /Kind\d+/.exec(one)![0]
          );
          assert.equal(new Set(kinds).size, 60);
          await page.locator("#exceptions .failure").last().click();
          assert.match(
            await textOf(page, ".line.faulted"),
            new RegExp(`raised ${kinds.at(-1)}: no`),
          );
        });

        await t.step("a total counts recursion once, and own time says where it went", async () => {
          await tab("Functions");
          const times = async (name: string) => (await cells(name)).slice(5, 7).map(seconds);
          const [[whole], [total, own], [, napped]] = await Promise.all(
            ["main", "dive", "nap"].map(times),
          );
          assert.ok(total >= 0.4 && total <= whole, `${total} of ${whole}`);
          assert.ok(own <= total - 0.39 && napped >= 0.44, `${own}, ${napped}`);
        });

        await t.step("times say when they cover only the calls under the limit", async () => {
          assert.match(
            (await cells("tick")).join(" "),
            /^tick ?100 timed \S+ 150 +(\S+ \S+\* ?){4}$/,
          );
          assert.doesNotMatch((await cells("doze")).join(), /\*/);
          assert.match(
            await textOf(page, "#functions"),
            /\* These times cover only the calls under/,
          );
        });

        await t.step("Max leads to the slowest call", async () => {
          await page.locator('tr:has(.name:text-is("nap")) td:last-child button').click();
          assert.match(await chosen(), /^nap \S+ ms 400 /);
          await page.keyboard.press("Escape");
        });

        await t.step(
          "the tree folds and unfolds, and says what a row hides or caught",
          async () => {
            await press("Collapse all");
            assert.match((await rows()).join("\n"), /^main.* 60 failed beneath [^\n]*$/);
            await page.locator(".row .twisty").click();
            assert.match((await rows()).join("\n"), /\nattemptAll.* 60 failed beneath/);
            assert.doesNotMatch((await rows()).join("\n"), /(paint|dive).* beneath|caught/);
            await press("Unfold all");
            const listed = await page.locator("#tree-rows").boundingBox();
            assert.equal(
              listed!.height / (await page.locator(".row").first().boundingBox())!.height,
              calls,
            );
            await find("Kind7:");
            assert.match((await rows())[2], /^attempt.* caught Kind7 /);
          },
        );

        await t.step("search finds words that are apart, and tells of hidden callees", async () => {
          await find("SQUARE red");
          assert.equal(await textOf(page, "#found"), "1 call");
          assert.match(await chosen(), /colour "red" count 1 /);
          assert.deepEqual(await textsOf(page, "#tree mark"), ["red", "square"]);
          await press("2 hidden");
          assert.equal((await rows()).filter((row) => row.startsWith("label")).length, 3);
        });

        await t.step("in the timeline, up is the caller and down a callee", async () => {
          const timeline = page.locator("#timeline");
          await find("label circle");
          await timeline.press("ArrowDown");
          assert.match(await chosen(), /^label .* "circle"/);
          await timeline.press("ArrowUp");
          assert.match(await chosen(), /^paint /);
          await timeline.press("ArrowDown");
          assert.match(await chosen(), /^label .* "circle"/);
        });

        await t.step(
          "a double click in the first or last row in sight zooms to its call",
          async () => {
            const timeline = page.locator("#timeline"),
              shown = () => timeline.getAttribute("aria-description");
            await find("dive depth=0");
            await timeline.press("f");
            await timeline.press("+");
            const { width, height } = (await timeline.boundingBox())!;
            // Below an axis of 22 pixels, rows of 20: the thread, main, and each dive.
            for (const y of [44, height - 3]) {
              await page.evaluate("document.getElementById('timeline').scrollTop = 110");
              const near = await shown();
              await page.locator("#canvas").dblclick({ position: { x: width / 2, y }, delay: 30 });
              const depth = Math.floor((y - 22 + 110) / 20) - 2;
              assert.match(await chosen(), new RegExp(`^dive \\S+ depth ${depth} `));
              assert.equal(
                await page.evaluate("document.getElementById('timeline').scrollTop"),
                110,
              );
              assert.ok(seconds((await shown())!.slice(6)) > seconds(near!.slice(6)));
              await timeline.press("+");
            }
          },
        );

        await t.step("the output has no colour codes", async () => {
          await tab("Output");
          assert.equal(await textOf(page, "#output pre"), "red alert");
        });
      });
    }),
);
