/** Measures the report and the exports. Usage: deno run -A bench/viewing/measure.ts TRACE */
import { join } from "node:path";
import { callProgram } from "../../lib/system/programs.ts";
import { entryPoint } from "../../tests/support/cli.ts";
import { withFolder } from "../../tests/support/folder.ts";
import { withBrowser } from "../../tests/view/browser.ts";

/** Runs a command on the trace under GNU time, and prints what it took. */
async function measure(command: string, ...flags: string[]): Promise<void> {
  const { stdout, stderr } = await callProgram("time", [
    "--format=%U %S %M",
    Deno.execPath(),
    ...entryPoint("cli.ts"),
    command,
    Deno.args[0],
    ...flags,
  ]);
  const [user, system, kilobytes] = stderr.split(" ").map(Number);
  const { format = "", bytes, error } = JSON.parse(stdout);
  if (error) throw new Error(error);
  console.log(
    `${command} ${format}: ${(user + system).toFixed(1)} s of CPU, ` +
      `${Math.round(kilobytes / 1000)} MB of memory` +
      (bytes ? `, a file of ${(bytes / 1e6).toFixed(1)} MB` : ""),
  );
}

await withFolder({}, async (folder) => {
  const [page, exported] = [join(folder, "report.html"), join(folder, "export.json")];
  await measure("trace-stats");
  await measure("report", "--output", page, "--root", folder);
  await measure("export", "--output", exported, "--format", "chrome");
  await measure("export", "--output", `${exported}l`, "--format", "otlp");
  await withBrowser(async (open) => {
    const tab = await open(page);
    const shownAt = await tab.evaluate("new Promise(requestAnimationFrame)");
    const session = await tab.context().newCDPSession(tab);
    await session.send("Performance.enable");
    const { metrics } = await session.send("Performance.getMetrics");
    const cpu = metrics.find(({ name }) => name === "ProcessTime")!.value;
    console.log(`opening: ${(Number(shownAt) / 1000).toFixed(1)} s, ${cpu.toFixed(1)} s of CPU`);
  });
});
