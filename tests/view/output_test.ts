import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { writeOutput } from "../../lib/present/export/output_file.ts";
import { ok, refused } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { additions, recordsOf, textOf, withTraceFile } from "../trace/traces.ts";

const records = recordsOf(additions(2));
const WRITERS: [string, object][] = [["trace_report", {}], ["trace_export", { format: "chrome" }]];

Deno.test("an output replaces only its own kind, and never a trace by any name", () =>
  withTraceFile(["a first line that is no record", ...records], async (path) => {
    const folder = dirname(path), before = Deno.readTextFileSync(path);
    Deno.symlinkSync(path, join(folder, "link"));
    Deno.writeTextFileSync(join(folder, "other.info"), textOf(records));
    for (const [name, input] of WRITERS) {
      for (const output of [path, join(folder, "link"), join(folder, "other.info")]) {
        await refused(name, { ...input, path: folder, output }, /is a trace, and would be lost/);
      }
      await refused(name, { ...input, path, output: folder }, /not a regular file/);
      await refused(name, { ...input, path, output: join(path, "below") }, /Cannot write/);
      const own = { ...input, path, output: join(folder, "new", name) };
      await ok(name, own);
      await ok(name, own);
      Deno.writeTextFileSync(join(folder, "m.py"), "x = 1\n");
      await refused(name, { ...own, output: join(folder, "m.py") }, /is not an earlier/);
      assert.equal(Deno.readTextFileSync(join(folder, "m.py")), "x = 1\n");
    }
    const page = join(folder, "new/trace_report");
    await refused("trace_export", { path, format: "otlp", output: page }, /not an earlier otlp/);
    assert.equal(Deno.readTextFileSync(path), before);
  }));

Deno.test("an output that fails or is cancelled leaves the old file and nothing else", () =>
  withFolder({ "out.json": "old" }, async (folder) => {
    const path = join(folder, "out.json");
    function* failing() {
      yield "half";
      throw new Error("broke");
    }
    await assert.rejects(writeOutput(path, failing(), undefined), /broke/);
    await assert.rejects(writeOutput(path, ["a", "b"], AbortSignal.abort()), {
      name: "AbortError",
    });
    assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name), ["out.json"]);
    assert.equal(Deno.readTextFileSync(path), "old");
  }));
