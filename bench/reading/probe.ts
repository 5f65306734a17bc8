/** One process of the reading benchmark. Usage: probe.ts stats|digest|export|session FILE */
import process from "node:process";
import { digestTrace } from "../../lib/present/digest/digest.ts";
import { readTrace } from "../../lib/trace/query/read.ts";
import { traceStats } from "../../lib/trace/query/stats.ts";
import { succeeded } from "../measuring.ts";
import { generateTrace } from "./generate.ts";

const [task, path] = Deno.args;
const seconds: Record<string, number> = {};

async function timed<T>(name: string, work: () => Promise<T>): Promise<T> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  seconds[name] = (user + system) / 1e6;
  return result;
}

if (task === "stats") console.log(`${(await traceStats(path, {})).total_calls}`);
if (task === "digest") console.log((await digestTrace(path, { budget: 8000 })).length);
if (task === "export") {
  // Loaded here, so that the other tasks do not pay for the whole library.
  const { traceExport } = await import("../../mod.ts"), output = `${path}.json`;
  succeeded(await traceExport({ path, format: "chrome", output }));
  console.log(Deno.statSync(output).size);
  Deno.removeSync(output);
}
if (task === "session") {
  const first = await timed("first", () => readTrace(path, { limit: 200 }));
  await timed("next page", () => readTrace(path, { limit: 200, cursor: first.next_cursor! }));
  const { size } = Deno.statSync(path);
  try {
    generateTrace(path, 1000, "usual", first.calls_parsed);
    const query = { limit: 200, function: "step_1", outcome: "raised" } as const;
    await timed("new filter after growth", () => readTrace(path, query));
    await timed("statistics after growth", () => traceStats(path, {}));
    await timed("new text search", () => readTrace(path, { limit: 200, contains: "sku-77" }));
  } finally {
    Deno.truncateSync(path, size);
  }
  console.log(JSON.stringify(seconds));
}
