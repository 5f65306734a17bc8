import assert from "node:assert/strict";
import { join } from "node:path";
import { language } from "../../lib/languages/go/mod.ts";
import { withProject } from "../run/project.ts";
import { ok } from "../support/call.ts";
import { type Files, withFolder } from "../support/folder.ts";
import { readCalls } from "../support/records.ts";
import { shell, succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const LIBRARY = "package lib\n\nfunc Double(n int) int { return n * 2 }\n";

function program(imports: string, call: string) {
  return `package main\n\n${imports}\n\nfunc main() { println(${call}) }\n`;
}

function tree(folder: string) {
  return readCalls(join(folder, "debug.info")).map((call) => `${call.parent}>${call.name}`);
}

/** Wraps `paths`, runs the command, and checks the call tree and that unwrap leaves nothing. */
function traces(files: Files, paths: string[], command: string, expected: string[]) {
  return withFolder(files, async (folder) => {
    const listing = "find . ! -name debug.info | sort";
    const before = await succeed(listing, folder);
    for (const path of paths) await ok("wrap_file", { path: join(folder, path) });
    await succeed(command, folder);
    assert.deepEqual(tree(folder), expected);
    for (const path of paths) await ok("unwrap", { path: join(folder, path) });
    assert.equal(await succeed(listing, folder), before);
    for (const [name, text] of Object.entries(files)) {
      assert.equal(Deno.readTextFileSync(join(folder, name)), text);
    }
  });
}

testWith(
  ["go"],
  "go: one call tree over go.work and replace, down to a go line of 1.9",
  () =>
    traces(
      {
        "go.work": "go 1.21\nuse ./app\nuse ./mid\n",
        "app/go.mod": "module example.com/app // the program\ngo 1.21\n",
        "app/main.go": program('import "example.com/mid"', "mid.Relay(4)"),
        "mid/go.mod": 'module "example.com/mid"\ngo 1.21\nrequire example.com/lib v0.0.0\n' +
          "replace example.com/lib => ../lib\n",
        "mid/mid.go": 'package mid\nimport "example.com/lib"\n' +
          "func Relay(n int) int { return lib.Double(n) }\n",
        "lib/go.mod": "module example.com/lib\r\ngo 1.9\r\n",
        "lib/lib.go": LIBRARY.replaceAll("\n", "\r\n"),
      },
      ["."],
      "cd app && go run main.go",
      [">main", "main>Relay", "Relay>Double"],
    ),
);

testWith(["go"], "go: external tests, build tags and a program beside a library", () =>
  traces(
    {
      "go.mod": "module example.com/lib\ngo 1.21\n",
      "lib.go": LIBRARY,
      "other.go": "//go:build never\n\n" + LIBRARY,
      "gen.go": "//go:build ignore\n\n" + program('import "example.com/lib"', "lib.Double(1)"),
      "lib_test.go": 'package lib_test\nimport ("fmt"; "example.com/lib")\n' +
        "func ExampleDouble() {\n\tfmt.Println(lib.Double(2))\n\t// Output: 4\n}\n",
    },
    ["."],
    'go run gen.go && go test -count=1 ./... && test "$(go list ./...)" = example.com/lib',
    [">main", "main>Double", ">ExampleDouble", "ExampleDouble>Double"],
  ));

testWith(["go"], "go: a vendored file uses the main module's helper", () =>
  traces(
    {
      "go.mod": "module example.com/app\ngo 1.23\nrequire example.com/lib v1.0.0\n",
      "main.go": program('import "example.com/lib"', "lib.Double(4)"),
      "vendor/modules.txt": "# example.com/lib v1.0.0\n## explicit\nexample.com/lib\n",
      "vendor/example.com/lib/go.mod": "module example.com/lib\n",
      "vendor/example.com/lib/lib.go": LIBRARY,
    },
    ["vendor/example.com/lib/lib.go", "main.go"],
    "go run .",
    [">main", "main>Double"],
  ));

testWith(["go"], "go: files with no go.mod run alone or together, in their order", () =>
  traces(
    {
      "main.go": 'package main\nimport "fmt"\nvar time = early()\n' +
        'var _, _ = fmt.Print("b")\nfunc early() int { fmt.Print("a"); return 1 }\n' +
        "func main() { for _, f := range extra { f() } }\nvar extra []func() // no newline",
      "more.go": "package main\nfunc init() { extra = append(extra, more) }\nfunc more() {}\n",
    },
    ["main.go", "more.go"],
    'test "$(go run main.go)" = ab && go run main.go more.go',
    [">early", ">main", ">early", ">init", ">main", "main>more"],
  ));

testWith(["go"], "go: a wrapped snippet runs as it is", async () => {
  const snippet = program("func id(n int) int { return n }", "id(3)");
  const { code } = await ok("wrap_code_snippet", { code: snippet, language: "go" });
  await withFolder({ "main.go": code }, async (folder) => {
    assert.equal((await shell("go run main.go", folder)).stderr, "3\n");
    assert.deepEqual(tree(folder), [">main", "main>id"]);
  });
});

testWith(
  ["go"],
  "go: a run turns the test cache off and keeps the user's flags",
  () =>
    withFolder({ "saved": "GOFLAGS=-tags=saved\n" }, async (folder) => {
      const prepare = (environment: Record<string, string>, onlyTests?: string[]) =>
        language.prepareRun!({
          project: folder,
          copy: folder,
          visibleAt: folder,
          supportFolder: folder,
          files: [],
          packages: [],
          trace: "",
          onlyTests,
          environment: {
            PATH: Deno.env.get("PATH")!,
            GOENV: join(folder, "saved"),
            ...environment,
          },
        });
      assert.deepEqual(await prepare({ GOFLAGS: "-race" }), { GOFLAGS: "-count=1 -race" });
      assert.deepEqual(await prepare({ GOFLAGS: "-v" }, ["TestA/x", "TestA/y", "TestB"]), {
        GOFLAGS: "-count=1 -v -test.run=^(TestA|TestB)$",
      });
      assert.deepEqual(await prepare({ GOFLAGS: "" }), { GOFLAGS: "-count=1 -tags=saved" });
    }),
);

testWith(["go"], "go: run traces the tests of a module's subfolder", () =>
  withProject({
    "go.mod": "module example.com/app\ngo 1.21\n",
    "lib/lib.go": LIBRARY,
    "lib/new.go": "package lib\nfunc new() int { return Double(1) }\n",
    "lib/lib_test.go": 'package lib\nimport "testing"\nfunc TestNew(*testing.T) { new() }\n',
  }, async ({ project, run }) => {
    const command = ["go", "test", "lib.go", "new.go", "lib_test.go"];
    const { returncode, stderr } = await run(command, "--dir", "lib", "--trace", "../debug.info");
    assert.equal(returncode, 0, stderr);
    assert.deepEqual(tree(join(project, "..")), [">TestNew", "TestNew>new", "new>Double"]);
  }));

testWith(["go"], "go: a call from before os is initialised runs unrecorded", () =>
  traces(
    {
      "go.mod": "module a\ngo 1.21\n",
      "lib/lib.go": LIBRARY,
      "first/first.go": 'package first\nimport _ "unsafe"\n' +
        "//go:linkname double a/lib.Double\nfunc double(int) int\nvar Two = double(1)\n",
      "main.go": program('import ("a/first"; "a/lib")', "lib.Double(first.Two)"),
    },
    ["."],
    'test "$(go run . 2>&1)" = 4',
    [">main", "main>Double"],
  ));
