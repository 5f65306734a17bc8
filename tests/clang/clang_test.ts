import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join, relative } from "node:path";
import { walk } from "../../lib/system/walk.ts";
import { ok } from "../support/call.ts";
import { ouroboros, until } from "../support/cli.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { type Session, withServer } from "../support/mcp.ts";
import { shell } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const TREE = {
  "include/shop.h": `#pragma once
namespace shop {
/// Adds the tax to a net price.
int gross(int net);
int scale(int n);
double scale(double n);
struct Cart { int total(int net) const; };
}
#define TWICE(n) n * 2
`,
  "src/tax.cpp": `#include "shop.h"
namespace shop {
static int rate() { return RATE; }
int gross(int net) { return net + net * rate() / 100; }
int scale(int n) { return n * 2; }
double scale(double n) { return n * 2; }
}
`,
  "src/cart.cpp": `#include "shop.h"
int shop::Cart::total(int net) const {
  return gross(net) + scale(1);
}
`,
  "src/main.cpp": `#include "shop.h"
int crash() {
  int *nothing = nullptr;
  return *nothing;
}
int main() { return shop::Cart().total(5); }
`,
};

const NEEDS = ["clangd-22", "clang-tidy-22", "pgrep"];

function withTree(use: (root: string, session: Session) => Promise<void>) {
  return withFolder({}, (top) => {
    const root = join(top, "a tree");
    const commands = ["tax", "cart", "main"].map((name) => ({
      directory: root,
      file: `src/${name}.cpp`,
      command: `c++ -Iinclude -DRATE=20 -c src/${name}.cpp`,
    }));
    writeFiles(root, { ...TREE, "build/compile_commands.json": JSON.stringify(commands) });
    return withServer((session) => use(root, session), {
      env: { XDG_CACHE_HOME: join(top, "cache") },
    });
  });
}

for (const isWrapped of [false, true]) {
  testWith(
    NEEDS,
    `the six tools answer over MCP on a ${isWrapped ? "wrapped" : "plain"} tree`,
    () =>
      withTree(async (root, { tool }) => {
        if (isWrapped) assert.equal((await tool("wrap_file", { path: root })).functions_wrapped, 7);
        const files = [...walk(root)].length;
        const at = ({ file, line }: { file: string; line: number }) =>
          `${relative(root, file)}:${line}`;
        const [tax, cart, main] = ["tax", "cart", "main"].map((name) =>
          join(root, `src/${name}.cpp`)
        );

        const search = await tool("symbol_search", { query: "gross", root });
        assert.deepEqual([search.index_complete, search.symbols.map(at)], [true, [
          "src/tax.cpp:4",
        ]]);
        assert.deepEqual((await tool("symbol_search", { query: "ouro", root })).symbols, []);

        const { symbols } = await tool("document_symbols", { path: cart });
        assert.deepEqual(symbols, [{ name: "shop::Cart::total", kind: "method", line: 2 }]);

        const { references } = await tool("references", { path: tax, symbol: "gross" });
        assert.deepEqual(references.map(at), [
          "include/shop.h:4",
          "src/cart.cpp:3",
          "src/tax.cpp:4",
        ]);
        assert.equal(references[1].text, "return gross(net) + scale(1);");

        const chain = async (path: string, symbol: string, direction: string) =>
          (await tool("call_hierarchy", { path, symbol, direction, depth: 3 })).calls
            .map((call: Record<string, unknown>) => `${call.depth} ${call.name} ${call.call_lines}`)
            .sort();
        assert.deepEqual(await chain(tax, "rate", "incoming"), [
          "1 shop::gross 4",
          "2 shop::Cart::total 3",
          "3 main 6",
        ]);
        assert.deepEqual(await chain(cart, "Cart::total", "outgoing"), [
          "1 shop::gross 3",
          "1 shop::scale 3",
          "2 shop::rate 4",
        ]);

        for (const path of [tax, cart]) {
          assert.deepEqual(await chain(path, "gross", "outgoing"), ["1 shop::rate 4"]);
          const { definition, hover } = await tool("describe_symbol", { path, symbol: "gross" });
          assert.equal(at(definition), "src/tax.cpp:4");
          assert.match(hover, /Adds the tax[^]*int gross\(int net\)/);
        }

        const lint = await tool("lint_file", {
          path: main,
          checks: "clang-analyzer-*,bugprone-*,llvm-header-guard",
        });
        const nulls = lint.diagnostics.filter(({ check }: { check: string }) =>
          check.endsWith("NullDereference")
        );
        assert.deepEqual(nulls.map(at), ["src/main.cpp:4"]);
        assert.equal(lint.filtered_instrumentation_noise > 0, isWrapped);
        assert.ok(lint.filtered_out_of_file > 0);
        assert.equal([...walk(root)].length, files);
      }),
  );
}

testWith(
  NEEDS,
  "an ambiguous name lists its candidates, and an unknown one its neighbours",
  () =>
    withTree(async (root, { tool }) => {
      const path = join(root, "src/cart.cpp");
      const { error } = await tool("references", { path, symbol: "scale" });
      assert.match(error, /ambiguous/);
      for (const part of ["shop::scale(int) at", "shop::scale(double) at"]) {
        assert.ok(error.includes(part), error);
      }
      assert.equal((await tool("references", { path, symbol: "scale(int)" })).matched, 3);
      assert.match(
        (await tool("describe_symbol", { path, symbol: "totl" })).error,
        /shop::Cart::total/,
      );
      assert.match(
        (await tool("lint_file", { path, checks: "no-such-check" })).error,
        /no checks enabled/i,
      );
    }),
);

testWith(
  NEEDS,
  "one clangd stays warm, is replaced when it dies or the tree changes, and leaves with the server",
  async () => {
    let last = "";
    await withTree(async (root, { tool, pid }) => {
      const search = async (query: string, more = {}) => {
        const reply = await tool("symbol_search", { query, root, ...more });
        last = (await shell(`pgrep -P ${pid}`, root)).stdout.trim();
        return reply;
      };
      const early = await search("gross", { index_timeout: 0 });
      assert.ok(!early.index_complete && /not finished/.test(early.note));
      const first = last;
      assert.deepEqual([(await search("gross")).matched, last], [1, first]);
      Deno.kill(Number(first), "SIGKILL");
      assert.equal((await search("gross")).matched, 1);
      assert.notEqual(last, first);
      writeFiles(root, { "src/new.cpp": "int brand_new() { return 1; }\n" });
      assert.equal((await search("brand_new")).matched, 1);
      assert.match(last, /^\d+$/);
    });
    await until(async () => !/^[^Z]/.test((await shell(`ps -o stat= -p ${last}`, ".")).stdout));
  },
);

Deno.test("an absent or too old tool says what to install", () =>
  withFolder(
    { "a.c": "int f(void);\n", "bin/clangd": "#!/bin/sh\necho clangd version 9.0.1\n" },
    async (cwd) => {
      Deno.chmodSync(join(cwd, "bin/clangd"), 0o755);
      const errorOf = async (...args: string[]) =>
        JSON.parse((await ouroboros(args, { cwd, env: { PATH: join(cwd, "bin") } })).stdout).error;
      assert.match(await errorOf("lint", "a.c"), /none was found.*apt install clang-tidy/);
      assert.match(
        await errorOf("refs", "a.c", "f"),
        /clangd 12 or later.*is version 9.*apt install/,
      );
    },
  ));

Deno.test("document_symbols gives the other languages' functions by the names that wrap them", () =>
  withFolder({ "a.py": "class Cart:\n    def total(self):\n        pass\n" }, async (folder) => {
    const path = join(folder, "a.py");
    const expected = [{ name: "Cart.total", kind: "method", line: 2 }];
    assert.deepEqual((await ok("document_symbols", { path })).symbols, expected);
    assert.equal(
      (await ok("wrap_functions", { path, functions: ["Cart.total"] })).functions_wrapped,
      1,
    );
    assert.deepEqual((await ok("document_symbols", { path })).symbols, expected);
  }));

testWith(
  NEEDS,
  "a Latin-1 source gives the same answers as a UTF-8 one, wrapped or not",
  async () => {
    const sources = {
      "a.c": "int price(void);\nint first(void) { return price(); }\n",
      "b.c": `int unused;
/// Prix d'un café.
int cafe(void) { return 2; }
/* déjà é é é é */ int price(void) { const char *s = "ééééééééé"; return cafe() + *s; }
`,
    };
    for (const encoding of ["utf8", "latin1"] as const) {
      const files = Object.entries(sources).map((
        [name, text],
      ) => [name, Buffer.from(text, encoding)]);
      await withFolder(Object.fromEntries(files), (root) =>
        withServer(async ({ tool }) => {
          const path = join(root, "a.c");
          for (const _ of ["plain", "wrapped"]) {
            const { references } = await tool("references", { path, symbol: "cafe" });
            assert.equal(references[1].text, sources["b.c"].split("\n")[3]);
            assert.match(
              (await tool("describe_symbol", { path, symbol: "cafe" })).hover,
              /un café\./,
            );
            const { calls } = await tool("call_hierarchy", {
              path,
              symbol: "cafe",
            });
            assert.partialDeepStrictEqual(calls, [{ name: "price", call_lines: [4] }]);
            assert.equal((await tool("references", { path: root, symbol: "price" })).matched, 3);
            await tool("wrap_file", { path: join(root, "b.c") });
          }
        }, { env: { XDG_CACHE_HOME: join(root, ".cache") } }));
    }
  },
);

Deno.test("Xcode's clangd is found through xcrun", () =>
  withFolder({
    "bin/xcrun": '#!/bin/sh\n[ "$*" = "--find clangd" ] && echo "${0%/bin/*}/Xcode/clangd"\n',
    "Xcode/clangd": "#!/bin/sh\necho Apple clangd version 17.0.0\n",
  }, async (folder) => {
    for (const file of ["bin/xcrun", "Xcode/clangd"]) Deno.chmodSync(join(folder, file), 0o755);
    const { stdout } = await ouroboros(["doctor"], { env: { PATH: join(folder, "bin") } });
    assert.partialDeepStrictEqual(JSON.parse(stdout).toolchains, [
      { name: "clangd", path: join(folder, "Xcode/clangd") },
      { name: "clang-tidy", path: null },
    ]);
  }));
