import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import * as fc from "fast-check";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";

interface Syntax {
  comment: string;
  head?: string;
  foot?: string;
  /** `@` stands for a fresh name, and `~` for a comment's text. */
  functions: string[];
}

const SYNTAXES: Record<string, Syntax> = {
  "a.py": {
    comment: "#",
    functions: [
      "def @(a, *b, c=1): return a",
      'def @():\n\t"""~"""\n\tyield 1',
      "class @:\n    @staticmethod\n    async def m(x):  # ~\n        def inner(): pass\n        return await x",
    ],
  },
  "a.ts": {
    comment: "//",
    functions: [
      "function @(a: number) { return a }",
      "const @ = async (a: number) => 1/await a",
      "class @ { get x() { return `~` } *g() { yield\n1 } }",
      "const @ = ({ a }: { a: 1 }) =>\n  // ~\n  ({ a });",
    ],
  },
  "a.c": { comment: "//", functions: ["int @(int a) { return a; }", "void @(void)\n{ /* ~ */\n}"] },
  "a.cpp": {
    comment: "//",
    functions: ["struct @ { int m(int a) const { return a; } };", "auto @() { return 1; }"],
  },
  "a.go": {
    comment: "//",
    head: "package a",
    functions: ["func @(a, _ int) (int, error) { return a, nil }", "var @ = func() {\n\t// ~\n}"],
  },
  "A.java": {
    comment: "//",
    head: "class A {",
    foot: "}",
    functions: ["int @(int a) { return a; }", "class @ { @() { super(); } }"],
  },
  "A.cs": {
    comment: "//",
    head: "class A {",
    foot: "}",
    functions: ["int @(int a) => a;", "int @ { get { return 1; } set { } }"],
  },
  "a.ex": {
    comment: "#",
    head: "defmodule A do",
    foot: "end",
    functions: ["def @(a) when a > 1, do: a", "defp @(_) do\n  # ~\n  :ok\nend"],
  },
};

const saving = fc.record({
  parts: fc.array(fc.tuple(fc.nat(), fc.constantFrom("", "é", "żó", "🐍 x", "ouro")), {
    minLength: 1,
    maxLength: 5,
  }),
  ending: fc.constantFrom("\n", "\r\n"),
  last: fc.boolean(),
  form: fc.constantFrom("utf8", "bom", "latin1"),
});

for (const [name, { comment, head = "", foot = "", functions }] of Object.entries(SYNTAXES)) {
  Deno.test(`${name}: however it was saved, wrapping is stable and unwrapping gives its bytes back`, async () => {
    const [stem, extension] = name.split(".");
    const sources = (await fc.sample(saving, { seed: 20261225, numRuns: 12 })).map(
      ({ parts, ending, last, form }) => {
        const is8Bit = form === "latin1" && !["go", "ex"].includes(extension);
        const body = parts.map(([pick, words], at) => {
          const note = is8Bit ? "\xe9\xff" : words;
          const code = functions[pick % functions.length].replace(/@(?!static)/g, `f${at}`)
            .replaceAll("~", note);
          return `${comment} ${note}\n${code}`;
        });
        const lines = [is8Bit ? `${comment} coding: latin-1` : "", head, ...body, foot].filter(
          Boolean,
        );
        const bom = form === "bom" && !["java", "ex"].includes(extension) ? "\ufeff" : "";
        const text = (lines.join("\n") + (last ? "\n" : "")).replaceAll("\n", ending);
        return Buffer.from(bom + text, is8Bit ? "latin1" : "utf8");
      },
    );
    const names = sources.map((_, at) => `${stem}${at}.${extension}`);
    await withFolder(
      Object.fromEntries(names.map((each, at) => [each, sources[at]])),
      async (path) => {
        const contents = () =>
          names.map((each) => Buffer.from(Deno.readFileSync(join(path, each))));
        const { files_wrapped, refused, skipped } = await ok("wrap_file", { path });
        assert.deepEqual([refused, skipped, files_wrapped], [[], [], names.length]);
        const wrapped = contents();
        assert.equal((await ok("wrap_file", { path })).functions_wrapped, 0);
        assert.deepEqual(contents(), wrapped);
        await ok("unwrap", { path });
        assert.deepEqual(contents(), sources);
        assert.equal([...Deno.readDirSync(path)].length, names.length);
      },
    );
  });
}
