// The helper writes bytecode, so each version gets the cases and a check against its own compiler.
import assert from "node:assert/strict";
import { join } from "node:path";
import { RUNTIME } from "../../lib/languages/python/emit/runtime.ts";
import { withProject } from "../run/project.ts";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { PYTHONS, traced } from "./support.ts";

const HERE = import.meta.dirname!;
const read = (path: string) => Deno.readFileSync(join(HERE, path));
// How many calls these two make depends on the clock and on the version's stack.
const UNSTEADY = /^(signal_in|recursion_depth)/;
// These test how a text is wrapped, which no version affects.
const TEXTUAL = /^(broken_|bom_|carriage_|cp1251|dedents_|multiline_|no_receiver|quoted_|shift_)/;
const CASES = [...Deno.readDirSync(join(HERE, "cases"))].map(({ name }) => name)
  .filter((name) => !TEXTUAL.test(name) && !/^st(ate|eps)\./.test(name));

/** What each wrapped case prints, and the shape of its trace. */
function outcomes(python: string) {
  const files = Object.fromEntries(CASES.map((name) => [`${name}/main.py`, read(`cases/${name}`)]));
  return withFolder(files, async (folder) => {
    await ok("wrap_file", { path: folder });
    const found: Record<string, unknown> = {};
    for (const name of CASES) {
      const command = `${python} -S -W ignore::SyntaxWarning main.py`;
      const { code, stdout, stderr } = await shell(command, join(folder, name));
      const calls = readCalls(join(folder, name, "debug.info"))
        .map(({ fn, parent, inFlight, r, x }) => [fn, parent, inFlight, r, x?.split(":")[0]]);
      found[name] = { code, stderr, printed: !!stdout, calls: UNSTEADY.test(name) || calls };
    }
    return found;
  });
}

// The toolchains make this one python3, under which the cases meet their expectations.
const USUAL = "python3.11";
let usual: ReturnType<typeof outcomes> | undefined;

for (const python of PYTHONS.filter((python) => python !== USUAL)) {
  testWith([python, USUAL], `${python} records the cases as ${USUAL} does`, async () => {
    assert.deepEqual(await outcomes(python), await (usual ??= outcomes(USUAL)));
  });
}

for (const python of PYTHONS) {
  testWith([python], `${python}: code means the same after the helper reassembles it`, () => {
    const files = {
      "check.py": read("fixtures/check_bytecode.py"),
      "long_jumps.py": read("cases/long_jumps.py"),
      "ouroboros_runtime.py": RUNTIME,
    };
    return withFolder(files, async (folder) => {
      assert.ok(Number(await succeed(`${python} check.py *.py`, folder)) > 90);
    });
  });
}

testWith(["python3.13"], "PEP 695, type defaults, match and exception groups", async () => {
  const { stdout, calls } = await traced({
    "main.py": `
class Box[T = int]:
    def get[U: (int, str) = str](self, item: U) -> U:
        match item:
            case int(n): return f"{n:{"03"}}"
        return [lambda: item for item in (1, 2)] and item
def sort_out():
    try:
        raise ExceptionGroup("both", [KeyError(1), OSError(2)])
    except* KeyError:
        pass
print(Box().get(7), Box().get("s"), Box.get.__type_params__)
try: sort_out()
except* OSError: print("left")
`,
  }, "python3.13 main.py");
  assert.equal(stdout, "007 s (U,)\nleft\n");
  assert.deepEqual(calls.map((call) => [call.fn, call.a, call.r ?? call.x]), [
    ["Box.get", "7", "'007'"],
    ["Box.get", "'s'", "'s'"],
    ["sort_out", "", "ExceptionGroup: both (1 sub-exception)"],
  ]);
});

testWith(["python3.15"], "lazy imports, unpacking in comprehensions and frozendict", async () => {
  const { stdout, calls } = await traced({
    "main.py": `lazy import sys
lazy from flat import flat
from merged import merged
def loaded(): return "flat" in sys.modules
print(loaded(), flat([[1], [2]]), merged([frozendict(a=1, password=2)]))
`,
    "flat.py": "def flat(lists): return [*items for items in lists]",
    "merged.py": "def merged(dicts): return {**pairs for pairs in dicts}",
  }, "python3.15 main.py");
  assert.equal(stdout, "False [1, 2] {'a': 1, 'password': 2}\n");
  assert.deepEqual(calls.map((call) => [call.fn, call.a, call.r]), [
    ["loaded", "", "False"],
    ["flat", "[[1], [2]]", "[1, 2]"],
    ["merged", "[frozendict({'a': 1, 'password': <masked>})]", "{'a': 1, 'password': <masked>}"],
  ]);
});

testWith(["python3.10"], "a function at the limit of nested blocks runs, and the gap shows", () => {
  const blocks = (count: number) => `with ${Array(count).fill("nullcontext()").join(", ")}`;
  const main = `from contextlib import nullcontext
def full():\n  ${blocks(20)}: return 20
def nearly():\n  ${blocks(19)}: pass\n  ${blocks(19)}: return 19
def idle(): pass
print(full(), nearly())`;
  return withFolder({ "main.py": main, ".git/HEAD": "" }, async (folder) => {
    await ok("wrap_file", { path: folder });
    assert.equal(await succeed("python3.10 main.py", folder), "20 19\n");
    const trace = join(folder, "debug.info");
    assert.deepEqual(readCalls(trace).map((call) => call.fn), ["nearly"]);
    const coverage = await ok("trace_coverage", { path: trace });
    assert.deepEqual(coverage.never_called.map(({ name }) => name), ["idle"]);
    assert.deepEqual(coverage.not_wrapped, [
      { name: "full", file: "main.py", line: 2, reason: "its blocks are nested too deeply" },
    ]);
  });
});

testWith(["python3.8"], "run on an unsupported Python says so, and calls nothing unused", () => {
  return withProject({ "main.py": "def one(): return 1\nprint(one())" }, async ({ run }) => {
    const { stdout, note, digest, debug_info } = await run(["python3.8", "main.py"]);
    assert.equal(stdout, "1\n");
    assert.match(note, /^No call was recorded: cpython 3\.8\.\d+ is not supported\.$/);
    assert.match(digest, /1 wrapped function could not be recorded, and may have run \(one: /);
    assert.doesNotMatch(digest, /never called|no wrapped code ran/i);
    const coverage = await ok("trace_coverage", { path: debug_info });
    assert.deepEqual([coverage.never_called_count, coverage.not_wrapped_count], [0, 1]);
  });
});
