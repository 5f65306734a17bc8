import { join } from "node:path";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { shell } from "../support/shell.ts";

/** Overlapping calls, an exception, and an exit with two calls in flight. */
const PROGRAM = `
function square(n) { return n * n; }
async function fetchOne(n) { await new Promise((go) => setTimeout(go, 9 - n * 2)); return square(n); }
function parse(text) { throw new RangeError("bad " + text); }
function quit(status) { process.exit(status); }
async function main() {
  await Promise.all([fetchOne(1), fetchOne(2), fetchOne(3)]);
  try { parse("é"); } catch {}
  quit(3);
}
main();
`;

/** Runs `use` on the trace of a real run, with its calls as the tests' own reader has them. */
export function withRealTrace(
  use: (path: string, calls: ReturnType<typeof readCalls>) => Promise<void>,
) {
  return withFolder({ "app.js": PROGRAM }, async (folder) => {
    const functions = ["square", "fetchOne", "parse", "quit", "main"];
    await ok("wrap_functions", { path: join(folder, "app.js"), functions });
    await shell("node app.js", folder);
    await use(join(folder, "debug.info"), readCalls(join(folder, "debug.info")));
  });
}
