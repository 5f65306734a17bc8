import assert from "node:assert/strict";
import { join } from "node:path";
import { plainSource } from "../support/source.ts";
import { language } from "../../lib/languages/go/mod.ts";
import { planEdits } from "../../lib/instrument/plan.ts";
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

async function sitesOf(declarations: string) {
  const text = `package a\n\n${declarations}\n\nfunc last() {}\n`;
  const source = plainSource(language, text, "a.go");
  const { functions } = await planEdits(language, source);
  return functions.map(({ name, params, skip }) => `${name}(${params})${skip ? `: ${skip}` : ""}`);
}

Deno.test("go: new takes a value or a type", async () => {
  const values = ["42", "g()", "x*2", "x == 1", "x.(int)", "<-c", "(x + 1)", '")"', "new(*p)"];
  const literals = ["[]int{1}", "map[int]int{}", "func() {}", "struct{}{}", "[]byte(s),\n"];
  const types = ["T", "*p.T", "T[[]int]", "[]int", "*[4]T", "<-chan int", "func(int)", "struct{}"];
  for (const argument of [...values, ...literals, ...types]) {
    assert.deepEqual(
      await sitesOf(`func f() { _ = new(${argument}) }`),
      ["f()", "last()"],
      argument,
    );
  }
  assert.deepEqual(await sitesOf("func new([]int) {}\nfunc (T) new(a int) {}"), [
    "new(_)",
    "T.new(a)",
    "last()",
  ]);
});

Deno.test("go: a method may have type parameters", async () => {
  const method = "func (b *Box[T]) Map[U ~[]E,\n\tE any](f func(T) U) Box[U] { return Box[U]{} }";
  assert.deepEqual(await sitesOf(method), ["Box.Map(f)", "last()"]);
});

Deno.test("go: a function that the grammar loses is named", async () => {
  const found = await sitesOf("func (b Box) odd() { _ = [[[ {{{ }\n\nfunc next() {}");
  assert.equal(found[0], "Box.odd(): the grammar could not parse it");
  assert.deepEqual(found.map((site) => site.split("(")[0]), ["Box.odd", "next", "last"]);
});

Deno.test("go: a source that is embedded as data stays plain", () => {
  const source = (name: string) => `package a\n\nfunc ${name}() {}\n`;
  return withFolder({
    ...MANIFEST,
    "a.go": 'package a\n\nimport "embed"\n\n//go:embed forms "two words/*.g?"\n' +
      "//go:embed all:every\nvar files embed.FS\n\nfunc user() {}\n",
    "forms/deep/a.go": source("inFolder"),
    "forms/_left/a.go": source("leftOut"),
    "formsmith/a.go": source("other"),
    "two words/a.go": source("matched"),
    "every/_kept/a.go": source("kept"),
  }, async (path) => {
    const reply = await ok("wrap_file", { path });
    const why = "go:embed in a.go makes its file data of the program";
    assert.deepEqual(
      reasons(reply).sort(),
      ["inFolder", "kept", "matched"].map((name) => `${name}: ${why}`),
    );
    assert.equal(reply.functions_wrapped, 3);
  });
});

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
