import assert from "node:assert/strict";
import { join } from "node:path";
import { walk } from "../../lib/system/walk.ts";
import { call, ok, refused } from "../support/call.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { traced } from "./support.ts";

const test = (name: string, fn: () => Promise<void>) =>
  testWith(["python3"], `python: ${name}`, fn);
const called = (folder: string) => readCalls(join(folder, "debug.info")).map((call) => call.fn);
const helpersIn = (folder: string) =>
  [...walk(folder, () => true)].map(({ path }) => path.slice(folder.length + 1))
    .filter((path) => path.endsWith("ouroboros_runtime.py")).sort();

test("packages find their helper from anywhere, also after a move", () =>
  withFolder({
    "one/src/shop/__init__.py": "",
    "one/src/shop/cart/__init__.py": "def total(): return 6\n",
    "one/src/shop/jobs/daily/report.py": "import sys\ndef show(): print(len(sys.path))\nshow()\n",
    "one/scripts/tool.py": "def main(): print('tool')\nmain()\n",
  }, async (folder) => {
    const command = `cd /; python3 $tree/src/shop/jobs/daily/report.py
      ln -sf $tree/scripts/tool.py $tree/../link.py; python3 $tree/../link.py
      export PYTHONPATH=$tree/src; python3 -m shop.jobs.daily.report
      python3 -c 'import shop.cart; print(shop.cart.total())'`;
    const plain = await succeed(command, folder, { tree: join(folder, "one") });
    await ok("wrap_file", { path: join(folder, "one") });
    Deno.renameSync(join(folder, "one"), join(folder, "two"));
    assert.deepEqual(helpersIn(folder), [
      "two/scripts/ouroboros_runtime.py",
      "two/src/shop/ouroboros_runtime.py",
    ]);
    assert.equal(await succeed(command, folder, { tree: join(folder, "two") }), plain);
    assert.deepEqual(called(folder), ["show", "main", "show", "total"]);
    await ok("unwrap", { path: join(folder, "two") });
    assert.deepEqual(helpersIn(folder), []);
  }));

test("wrapped copies of library modules do not trouble the helper", async () => {
  const names = ["json", "re", "functools", "types", "opcode", "dis", "datetime", "weakref"];
  const { stdout, calls } = await traced({
    ...Object.fromEntries(names.map((name) => [`${name}.py`, "def own(): return 1\n"])),
    "main.py": `import ${names}\nprint(${names.map((name) => `${name}.own()`).join(" + ")})`,
  }, "python3 -S main.py");
  assert.deepEqual([stdout, calls.length], ["8\n", 8]);
});

test("a snippet records under -c, standard input and exec, and runs without its helper", async () => {
  const source = "class A:\n    def f(self): return 7\nprint(A().f())\n";
  const { code } = await ok("wrap_code_snippet", { code: source, language: "python" });
  await withFolder({ "snippet": code, "other.py": "def g(): pass\n" }, async (folder) => {
    const command = `python3 -c "$(cat snippet)"; python3 - < snippet
      python3 -c 'exec(open("snippet").read(), {}, {})'`;
    assert.equal(await succeed(command, folder), "7\n7\n7\n");
    await ok("wrap_file", { path: join(folder, "other.py") });
    assert.equal(await succeed(command, folder), "7\n7\n7\n");
    assert.deepEqual(called(folder), ["A.f", "A.f", "A.f"]);
  });
});

test("bytecode records when its source is gone", async () => {
  const command = "python3 -m compileall -qb lib.py; rm lib.py; python3 -c 'import lib; lib.f()'";
  assert.equal((await traced({ "lib.py": "def f(): return 1\n" }, command)).calls[0].r, "1");
});

testWith(["pytest"], "python: pytest still explains a failed assertion", () =>
  withFolder({
    "test_it.py": "def double(n): return n * 2\ndef test_it():\n    assert double(2) == 5\n",
  }, async (folder) => {
    await ok("wrap_file", { path: folder });
    const { stdout } = await shell("pytest -q", folder, { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" });
    assert.match(stdout, /where 4 = double\(2\)/);
    assert.deepEqual(called(folder), ["test_it", "double"]);
  }));

const UNTIDY = `"""Doc."""
import sys,os
class AClassWithAVeryLongNameIndeed:
  @staticmethod
  def and_a_method_whose_name_is_at_least_as_long_as_that(n):  # why
    return n
`;

for (const options of ["", `--line-length 30 --config 'format.quote-style="single"'`]) {
  testWith(
    ["ruff"],
    `python: unwrap after ruff format ${options}`,
    () =>
      withFolder({ "wrapped/main.py": UNTIDY, "plain/main.py": UNTIDY }, async (folder) => {
        const format = `ruff check -qn --select I --fix */main.py; ruff format -qn ${options} .`;
        await ok("wrap_file", { path: join(folder, "wrapped") });
        await succeed(format, folder);
        await ok("unwrap", { path: join(folder, "wrapped") });
        await succeed(`${format}; diff wrapped/main.py plain/main.py`, folder);
      }),
  );
}

test("edits beside a marker are kept, and edits within one are refused", () =>
  withFolder({ "main.py": "def f():\n    return 1\n" }, async (folder) => {
    const path = join(folder, "main.py");
    await ok("wrap_file", { path });
    const wrapped = Deno.readTextFileSync(path);
    for (
      const spoiled of [
        wrapped.replace("try:", "try:\n    mine()"),
        wrapped.replace(", 1,", ", n,"),
      ]
    ) {
      writeFiles(folder, { "main.py": spoiled });
      await refused("unwrap", { path }, /line \d+: the Ouroboros \w+ there was edited/);
      assert.equal(Deno.readTextFileSync(path), spoiled);
    }
    writeFiles(folder, { "main.py": wrapped.replace("\ndef f():", "  # mine\n@cache\ndef f(n):") });
    await ok("unwrap", { path });
    assert.equal(Deno.readTextFileSync(path), "# mine\n@cache\ndef f(n):\n    return 1\n");
  }));

test("compiled functions, overloads and audit hooks are skipped by name", () =>
  withFolder({
    "main.py": `import numba
@numba.njit(cache=True)
def fast():
    def inner(): pass
@typing.overload
def pick(): ...
def pick(): pass
def watch(event, _): pass
sys.addaudithook(watch)
`,
  }, async (folder) => {
    const { skipped, functions_wrapped } = await ok("wrap_file", { path: join(folder, "main.py") });
    assert.equal(functions_wrapped, 1);
    assert.deepEqual(skipped.map(Object.values), [
      ["fast", 3, "a decorator compiles it to machine code"],
      ["fast.<locals>.inner", 4, "a decorator compiles it to machine code"],
      ["pick", 6, "an @overload never runs"],
      ["watch", 8, "recording an audit hook would call it again"],
    ]);
  }));

testWith(
  ["python3.12"],
  "python: definitions lost in a parse error are named as skipped",
  () =>
    withFolder({
      "main.py":
        `def first(a):\n    f"{a["k"]}"\n    x = (a.\nreal)\n    y = (a +\n  1)\n    return x\ndef second(b): return b\n`,
    }, async (folder) => {
      await succeed("mkdir bin && ln -s $(command -v python3.12) bin/python3", folder);
      const cli = join(import.meta.dirname!, "../../cli.ts");
      const reply = await succeed(
        `PATH=$PWD/bin:$PATH deno run -A ${cli} wrap-file main.py`,
        folder,
      );
      assert.deepEqual(JSON.parse(reply).skipped.map(Object.values), [
        ["first", 1, "the grammar cannot parse it"],
        ["second", 8, "the grammar cannot parse it"],
      ]);
    }),
);

testWith(["python3.9"], "python: an old judge refuses broken files, not newer syntax", async () => {
  const newer = [
    "match x:\n    case 1: pass",
    "try: pass\nexcept* OSError: pass",
    "x[*y]",
    "def g(*args: *Ts): pass",
    "type A = int",
    "class C:\n def m(self):\n  [__n := 1 for _ in 'a']",
    "class B[T = int]: pass",
    `f"{x["k"]}"`,
    String.raw`f"{'\n'.join(x)}"`,
  ];
  const files = Object.fromEntries(
    newer.map((text, at) => [`new${at}.py`, `def f(): pass\n${text}\n`]),
  );
  await withFolder({ ...files, "broken.py": "def f():\n    f'{x}'\n  pass\n" }, async (folder) => {
    const cli = `"${Deno.execPath()}" run -A "${import.meta.dirname}/../../cli.ts"`;
    const { stdout } = await shell(
      `mkdir bin; ln -s "$(python3.9 -c 'import sys; print(sys.executable)')" bin/python3
      PATH=$PWD/bin ${cli} wrap-file .`,
      folder,
    );
    const { refused } = JSON.parse(stdout);
    assert.deepEqual(refused.map(({ path }: { path: string }) => path), [
      join(folder, "broken.py"),
    ]);
    assert.match(refused[0].error, /line 3: unindent/);
  });
});

test("judging runs nothing of the project's", () =>
  withFolder({ "main.py": "open('ran', 'w')\ndef f(): return\nreturn\n" }, async (folder) => {
    assert.match(
      (await call("wrap_file", { path: join(folder, "main.py") })).error,
      /line 3: 'return'/,
    );
    assert.deepEqual([...Deno.readDirSync(folder)].map(({ name }) => name), ["main.py"]);
  }));
