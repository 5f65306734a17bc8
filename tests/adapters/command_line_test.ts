import assert from "node:assert/strict";
import { join } from "node:path";
import * as library from "../../mod.ts";
import { OPERATIONS } from "../../lib/operations/table.ts";
import { DENO_ENV, entryPoint, ouroboros } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const TOOL = [Deno.execPath(), ...entryPoint("cli.ts")].join(" ");

Deno.test("into a pipe a reply is JSON, and the status tells failure from wrong usage", async () => {
  assert.deepEqual(JSON.parse((await ouroboros(["languages"])).stdout), {
    ok: true,
    languages: ["python", "javascript", "c", "cpp", "elixir", "go", "java", "csharp"],
  });
  const failure = await ouroboros(["trace", "no-such-trace"]);
  assert.deepEqual([failure.code, JSON.parse(failure.stdout).ok, failure.stderr], [1, false, ""]);
  for (
    const args of [[], ["nonsense"], ["origin"], ["trace", "x", "--limit", "many"], [
      "wrap-snippet",
    ]]
  ) {
    const { code, stdout } = await ouroboros(args);
    assert.deepEqual([code, stdout], [2, ""], args.join(" "));
  }
});

testWith(
  ["cmp"],
  "code goes from input to output byte for byte, whatever its encoding",
  () =>
    withFolder(
      { "a.js": Uint8Array.from("// caf\xe9\nfunction f() {}\n", (c) => c.charCodeAt(0)) },
      async (folder) => {
        await succeed(
          `${TOOL} wrap-snippet -l js < a.js > b.js && ${TOOL} wrap-file a.js --stdout > c.js &&
       for f in b.js c.js; do ! cmp -s a.js $f && ${TOOL} unwrap $f && cmp a.js $f || exit 1; done`,
          folder,
          DENO_ENV,
        );
        assert.equal([...Deno.readDirSync(folder)].length, 3);
      },
    ),
);

testWith(
  ["script"],
  "at a terminal a reply is readable, and names cannot steer it",
  () =>
    withFolder({ "\x1b[2Jodd.js": "function f() {}\n" }, async (folder) => {
      const shown = await succeed(
        `script -qec '${TOOL} wrap-file . && ${TOOL} unwrap .' /dev/null`,
        folder,
        DENO_ENV,
      );
      assert.match(shown, /functions wrapped: 1\r\n[^]*\\x1b\[2Jodd\.js/);
      assert.ok(!shown.includes("\x1b[2J"));
    }),
);

Deno.test("help has an example, and bash completes commands and flags", async () => {
  assert.match(
    (await ouroboros(["trace", "--help"])).stdout,
    /--min-duration[^]*Example:\n {2}ouroboros trace /,
  );
  assert.match((await ouroboros(["--version"])).stdout, /^\d+\.\d+\.\d+\n$/);
  const complete = (...words: string[]) =>
    `COMP_WORDS=(ouroboros ${
      words.join(" ")
    }) COMP_CWORD=${words.length}; _ouroboros; echo "\${COMPREPLY[@]}"`;
  const script = `eval "$(${TOOL} completions bash)"; ${complete("wrap-f")}; ${
    complete("finish", "--u")
  }`;
  assert.equal(await succeed(script, ".", DENO_ENV), "wrap-file wrap-functions\n--unwrap\n");
});

Deno.test("doctor says what a missing toolchain costs", async () => {
  const { toolchains, confinement } = JSON.parse(
    (await ouroboros(["doctor"], { env: { PATH: "/nowhere" } })).stdout,
  );
  const go = toolchains.find(({ name }: { name: string }) => name.startsWith("go"));
  assert.equal(go.path, null);
  assert.match(go.without_it, /only the grammar checks syntax/);
  assert.match(confinement.mechanism, /landlock|sandbox-exec|none/);
});

testWith(
  ["node"],
  "the library has every operation, and goes round the loop",
  () =>
    withFolder({ "a.js": "function half(n) { return n / 2; }\nhalf(9);\n" }, async (folder) => {
      assert.equal(Object.keys(library).length, OPERATIONS.length);
      await library.wrapFile({ path: folder });
      await succeed("node a.js", folder);
      const reply = await library.readTrace({ path: join(folder, "debug.info") });
      assert.equal(reply.ok && reply.records[0].outcome, "4.5");
      assert.equal((await library.unwrap({ path: join(folder, "none") })).ok, false);
    }),
);
