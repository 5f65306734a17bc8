import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { entryAt } from "../../lib/system/files.ts";
import { walk } from "../../lib/system/walk.ts";
import { ok, refused } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const CART = `class Cart {
  total(n) { return discount(n); }
}
function discount(n) { return n - 1; }
function total() { return new Cart().total(5); }
total();
`;

const filesOf = (folder: string) =>
  [...walk(folder)].filter((f) => f.isFile).map((f) => f.relative);

testWith(
  ["node"],
  "wrap_functions adds to what is wrapped, and suggests near names",
  () =>
    withFolder({ "cart.js": CART }, async (folder) => {
      const path = join(folder, "cart.js");
      const first = await ok("wrap_functions", { path, functions: ["Cart.total", "discuont"] });
      assert.deepEqual(first.not_found, [{ name: "discuont", near_matches: ["discount"] }]);
      const second = await ok("wrap_functions", { path, functions: ["discount"], minimal: true });
      assert.deepEqual([second.functions_wrapped, second.already_wrapped], [1, 1]);
      await succeed("node cart.js", folder);
      assert.deepEqual(readCalls(join(folder, "debug.info")).map(({ fn, a }) => [fn, a]), [
        ["Cart.total", "5"],
        ["discount", ""],
      ]);
    }),
);

Deno.test("a folder is wrapped under its .gitignore, and a broken file stays as it is", () =>
  withFolder({
    ".git/HEAD": "",
    ".gitignore": "\ufeff*.gen.js\r\nout/\r\n",
    "src/.gitignore": "!keep.gen.js\n",
    "src/a.js": CART,
    "src/a.gen.js": CART,
    "src/keep.gen.js": CART,
    "src/out/a.js": CART,
    "src/node_modules/dep/a.js": CART,
    "src/broken.js": "function f() {",
  }, async (folder) => {
    const path = join(folder, "src"), before = filesOf(folder);
    const reply = await ok("wrap_file", { path });
    assert.deepEqual([reply.files_wrapped, reply.refused[0].path], [2, join(path, "broken.js")]);
    const { restored } = await ok("unwrap", { path });
    assert.deepEqual(restored, [join(path, "a.js"), join(path, "keep.gen.js")]);
    assert.deepEqual(filesOf(folder), before);
    assert.equal((await ok("wrap_file", { path: join(path, "out") })).files_wrapped, 1);
  }));

Deno.test("a helper stays until its last user is unwrapped", () =>
  withFolder({ "a.js": CART, "b.js": CART }, async (folder) => {
    const { runtime_header } = await ok("wrap_file", { path: folder });
    const { helpers_removed, helpers_kept } = await ok("unwrap", { path: join(folder, "a.js") });
    assert.deepEqual(helpers_removed, []);
    assert.deepEqual(helpers_kept, [{ path: runtime_header, used_by: join(folder, "b.js") }]);
    assert.ok(
      (await ok("unwrap", { path: join(folder, "b.js") })).helpers_removed.includes(runtime_header),
    );
    assert.deepEqual(filesOf(folder), ["a.js", "b.js"]);
  }));

Deno.test("a user's file in the helper's place is neither replaced nor removed", () =>
  withFolder(
    { "a.py": "def f(): pass\n", "ouroboros_runtime.py": "mine = 1\n" },
    async (folder) => {
      await refused("wrap_file", { path: join(folder, "a.py") }, /another file is/);
      await ok("unwrap", { path: folder });
      assert.equal(Deno.readTextFileSync(join(folder, "ouroboros_runtime.py")), "mine = 1\n");
    },
  ));

Deno.test("a write keeps the mode and the link", () =>
  withFolder({ "real/a.js": CART }, async (folder) => {
    const real = join(folder, "real/a.js"), path = join(folder, "link.js");
    Deno.chmodSync(real, 0o551);
    Deno.symlinkSync(real, path);
    await ok("wrap_file", { path });
    assert.deepEqual([entryAt(path)!.isSymlink, entryAt(real)!.mode! & 0o777], [true, 0o551]);
    assert.notEqual(Deno.readTextFileSync(real), CART);
  }));

Deno.test("what is not source gets a refusal that says what it is", () =>
  withFolder({
    "wide.py": Buffer.from("\ufeffx = 1\n", "utf16le"),
    "bare.py": Buffer.from("x = 1\n", "utf16le"),
    "program.c": "\x7fELF\x02\x01\x01\0\0\0\0\0",
    "huge.js": " ".repeat(10 * 2 ** 20 + 1),
    "notes.txt": "",
  }, async (folder) => {
    const causes = {
      "wide.py": /UTF-16/,
      "bare.py": /UTF-16/,
      "program.c": /binary/,
      "huge.js": /10 MiB/,
      "notes.txt": /supported language/,
      "none.py": /does not exist/,
    };
    for (const [name, cause] of Object.entries(causes)) {
      await refused("wrap_file", { path: join(folder, name) }, cause);
    }
    await refused(
      "wrap_code_snippet",
      { code: "", language: "constructor" },
      /not a supported language/,
    );
    assert.equal(filesOf(folder).length, 5);
  }));

Deno.test("edits made while wrapped are kept, and an edit inside our text is never dropped", () =>
  withFolder({ "a.js": CART }, async (folder) => {
    const path = join(folder, "a.js");
    const edit = (change: (text: string) => string) =>
      Deno.writeTextFileSync(path, change(Deno.readTextFileSync(path)));
    const mine = (text: string) =>
      text.replace("n - 1", "n - 2").replace("\ntotal();", "\nconst added = () => 1;\ntotal();");
    await ok("wrap_file", { path });
    edit(mine);
    assert.equal((await ok("wrap_file", { path })).functions_wrapped, 1);
    const wrapped = Deno.readTextFileSync(path);
    for (const change of ["/*<ouro*/console.log(1);", "/*<ouro*//* mine */", ""]) {
      edit(() => wrapped.replace("/*<ouro*/", change));
      await refused("unwrap", { path }, /line \d+/);
    }
    edit(() => wrapped);
    await ok("unwrap", { path });
    assert.equal(Deno.readTextFileSync(path), mine(CART));
  }));

Deno.test("wrapped code quoted in a string is the user's own text", async () => {
  const { code } = await ok("wrap_code_snippet", { code: CART, language: "js" });
  const source = `// Starts with /*<o*/\nconst sample = ${
    JSON.stringify(code)
  };\nfunction f() {}\n`;
  await withFolder({ "a.js": source }, async (folder) => {
    assert.equal((await ok("wrap_file", { path: folder })).functions_wrapped, 1);
    await ok("unwrap", { path: folder });
    assert.equal(Deno.readTextFileSync(join(folder, "a.js")), source);
  });
});

testWith(
  ["python3"],
  "extended attributes survive, and so does a wrap that outgrows the size limit",
  () => {
    const text = `/* ${"-".repeat(10 * 2 ** 20 - 99)} */\nfunction f() {}\n`;
    return withFolder({ "a.js": text }, async (folder) => {
      const path = join(folder, "a.js"),
        python = (code: string) => succeed(`python3 -c 'import os; ${code}'`, folder);
      await python('os.setxattr("a.js", "user.note", b"mine")');
      await ok("wrap_file", { path });
      assert.ok(entryAt(path)!.size > 10 * 2 ** 20);
      await ok("unwrap", { path });
      assert.ok(Deno.readTextFileSync(path) === text);
      assert.equal(await python('print(os.getxattr("a.js", "user.note"))'), "b'mine'\n");
    });
  },
);
