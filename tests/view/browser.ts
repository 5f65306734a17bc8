import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import { findProgram } from "../../lib/system/programs.ts";

/** Opens a file in a new offline page, and waits for `ready`, by default a report's details. */
export type Open = (path: string, colorScheme?: "light" | "dark", ready?: string) => Promise<Page>;

/** The text of an element, on one line. */
export async function textOf(page: Page, selector: string) {
  return (await page.locator(selector).innerText()).replace(/\s+/g, " ").trim();
}

/** The texts of all the elements that a selector finds. */
export async function textsOf(page: Page, selector: string) {
  const texts = await page.locator(selector).allInnerTexts();
  return texts.map((text) => text.replace(/\s+/g, " ").trim());
}

/** Runs `use` with headless Chromium. `faults` gathers the pages' errors, dialogs and requests. */
export async function withBrowser(use: (open: Open, faults: string[]) => Promise<void>) {
  const browser = await chromium.launch({
    executablePath: findProgram(["chromium"])!,
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  const faults: string[] = [];
  try {
    await use(async (path, colorScheme = "light", ready = "#details > *") => {
      const viewport = { width: 1280, height: 800 };
      const page = await browser.newPage({ viewport, colorScheme, offline: true });
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => faults.push(`dialog ${dialog.message()}`));
      page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
      page.on("request", (one) => /^(file|blob|data):/.test(one.url()) || faults.push(one.url()));
      await page.goto(pathToFileURL(path).href);
      await page.locator(ready).first().waitFor();
      return page;
    }, faults);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}
