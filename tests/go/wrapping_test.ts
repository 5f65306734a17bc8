import assert from "node:assert/strict";
import { join } from "node:path";
import { ok, refused } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const MANIFEST = { "go.mod": "module m\n" };
const SHAPES = Deno.readTextFileSync(`${import.meta.dirname}/cases/signatures_of_every_shape.go`);
const FORMATTED = `package main

import "os"

func pair(_ int, _ string) (int, error) { return 1, nil }

func none(
	_,
	b int,
) {
}

func empty() {}

func single(int, string) int { // why
	os.Exit(
		1,
	)
	return 2
}
`;

function reasons({ skipped }: { skipped: { name: string; reason: string }[] }) {
  return skipped.map(({ name, reason }) => `${name}: ${reason}`);
}

/** The text after wrap, gofmt, an edit and unwrap. */
function throughGofmt(files: object, text: string, edit = (wrapped: string) => wrapped) {
  return withFolder({ ...files, "a.go": text }, async (folder) => {
    const path = join(folder, "a.go");
    await ok("wrap_file", { path });
    await succeed("gofmt -w a.go", folder);
    Deno.writeTextFileSync(path, edit(Deno.readTextFileSync(path)));
    await ok("unwrap", { path });
    return Deno.readTextFileSync(path);
  });
}

testWith(["gofmt"], "go: unwrap after gofmt gives the formatted source back", async () => {
  assert.equal(await throughGofmt(MANIFEST, FORMATTED), FORMATTED);
  assert.equal(await throughGofmt({}, FORMATTED), FORMATTED);
  const tokens = (text: string) => text.replace(/\s/g, "");
  assert.equal(tokens(await throughGofmt(MANIFEST, SHAPES)), tokens(SHAPES));
  const short = "package p\n\nfunc f() { f() }\n\nfunc g() {}\n";
  assert.equal(await throughGofmt({ ...MANIFEST, ".git/HEAD": "" }, short), short);
});

testWith(["gofmt"], "go: a signature edited while wrapped survives gofmt and unwrap", async () => {
  const edit = (text: string) => text.replace("func pair(", "func renamed(extra bool,");
  const expected = FORMATTED.replace("func pair(", "func renamed(extra bool,");
  assert.equal(await throughGofmt(MANIFEST, FORMATTED, edit), expected);
});

testWith(["gofmt"], "go: our import is found after goimports has merged it", async () => {
  const list = (ours: string) => `import (\n\t"os"\n\n${ours}\t"z.org/z"\n)\n`;
  const merge = (text: string) =>
    text.replace(/import "os"\n+import (__o .*)\n/, (_, spec) => list(`\t${spec}\n`));
  const expected = FORMATTED.replace('import "os"\n', list(""));
  assert.equal(await throughGofmt(MANIFEST, FORMATTED, merge), expected);
});

Deno.test("go: code typed inside a mark is not thrown away", () =>
  withFolder({ ...MANIFEST, "a.go": FORMATTED }, async (folder) => {
    const path = join(folder, "a.go");
    await ok("wrap_file", { path });
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace("defer ", "mine(); defer "));
    await refused("unwrap", { path }, /edited/);
  }));

Deno.test("go: new takes a value or a type", () =>
  withFolder({
    ...MANIFEST,
    "a.go": "package a\n\nfunc f() { _, _, _ = new(42), new(g()), new(struct{ n int }) }\n",
  }, async (folder) => {
    assert.equal((await ok("wrap_file", { path: folder })).functions_wrapped, 1);
  }));

Deno.test("go: what is skipped says why", () =>
  withFolder({
    "mod/go.mod": "module m\n",
    "mod/a.go": "package a\n\n//go:nosplit\n\nfunc tight() {}\n\nfunc _() {}\n\nfunc fine() {}\n" +
      "func inAssembly()\n",
    "mod/testdata/golden.go": "package a\n\nfunc sample() {}\n",
    "bare/mate.go": "package main\nfunc mate() {}\n",
    "bare/main.go": "package main\n\nfunc len() {}\n",
  }, async (folder) => {
    const wrap = (name: string) => ok("wrap_file", { path: join(folder, name) });
    const reply = await wrap("mod/a.go");
    assert.equal(reply.functions_wrapped, 1);
    assert.deepEqual(reasons(reply), [
      "tight: it is marked go:nosplit",
      "_: a function named _ cannot be called",
    ]);
    assert.match(reasons(await wrap("mod/testdata/golden.go"))[0], /^sample: .*testdata/);
    assert.match(reasons(await wrap("bare/main.go"))[0], /redefines len; give it a go\.mod/);
    assert.match(reasons(await wrap("bare/mate.go"))[0], /package redefines len/);
  }));

testWith(["gofmt"], "go: in a folder, only the broken file is refused", () =>
  withFolder({
    ...MANIFEST,
    "bad.go": "package a\n\nfunc f() {\n\tif true {\n\t}\n\telse {}\n}\n",
    "good.go": "package a\n\nfunc g() {}\n",
  }, async (folder) => {
    const reply = await ok("wrap_file", { path: folder });
    assert.equal(reply.functions_wrapped, 1);
    assert.match(JSON.stringify(reply.refused), /bad\.go.*line 6/);
  }));
