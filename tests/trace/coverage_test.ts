// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { additions, exec, recordsOf, times, withTraceFile } from "./traces.ts";

const names = (list: any[]) => list.map(({ name }) => name);

Deno.test("file records tell never called from not wrapped, by file and by overload", () =>
  withTraceFile([
    {
      p: "file",
      file: "app.py",
      wrapped: [["add", 3], ["add", 8]],
      unwrapped: [["sub", 5, "not selected"]],
    },
    { p: "file", file: "unloaded.py", wrapped: [["add", 3]], unwrapped: [] },
    ...recordsOf(additions(2)),
    exec(),
  ], async (path) => {
    const coverage = await ok("trace_coverage", { path });
    assert.deepEqual(coverage.called, [{ name: "add", file: "app.py", line: 3, count: 2 }]);
    assert.deepEqual(coverage.never_called, [
      { name: "add", file: "app.py", line: 8 },
      { name: "add", file: "unloaded.py", line: 3 },
    ]);
    assert.deepEqual(coverage.not_wrapped, [{
      name: "sub",
      file: "app.py",
      line: 5,
      reason: "not selected",
    }]);
  }));

Deno.test("long lists are cut to fit, with exact counts and a filter for the rest", () =>
  withTraceFile(
    times(500, (n) => ({ p: "file", file: `m${n}.py`, wrapped: [[`f${n}`, 1]], unwrapped: [] })),
    async (path) => {
      const coverage = await ok("trace_coverage", { path }, { replyBudget: 3000 });
      assert.ok(JSON.stringify(coverage).length <= 3000);
      assert.match(coverage.note, /never_called lists \d+ of 500; filter by file/);
      assert.deepEqual(names((await ok("trace_coverage", { path, file: "m499" })).never_called), [
        "f499",
      ]);
    },
  ));

testWith(["python3"], "code wrapped in place is found from the trace's folder", () =>
  withFolder({
    "app.py": "def used():\n    pass\ndef unused():\n    pass\ndef plain():\n    pass\nused()\n",
    "other.py": "def unloaded():\n    pass\n",
  }, async (folder) => {
    await ok("wrap_functions", { path: join(folder, "app.py"), functions: ["used", "unused"] });
    await ok("wrap_file", { path: join(folder, "other.py") });
    await succeed("python3 app.py", folder);
    const coverage = await ok("trace_coverage", { path: folder });
    assert.deepEqual([coverage.called, coverage.never_called, coverage.not_wrapped].map(names), [
      ["used"],
      ["unused", "unloaded"],
      ["plain"],
    ]);
    assert.match(
      (await ok("trace_digest", { path: folder })).text,
      /NEVER CALLED\n.*: unused\n.*: unloaded/,
    );
  }));
