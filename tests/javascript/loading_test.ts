import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { callsIn, DENO, withWrapped } from "./project.ts";

const SCRIPT = "function add(a, b) { return a + b; }\nconsole.log(add(2, 3));\n";

testWith(["node"], "javascript: packages of both kinds find their helpers", async () => {
  await withWrapped({
    "old/package.json": "{}",
    "old/lib/deep/half.js": "exports.half = (n) => n / 2;\n",
    "new/package.json": '{ "type": "module" }',
    "new/src/twice.cjs": "module.exports = function twice(n) { return n * 2; };\n",
    "new/src/cli/main.js": `import { half } from "../../../old/lib/deep/half.js";
      import twice from "../twice.cjs";
      const main = () => half(twice(4));
      console.log(main());`,
  }, async (folder) => {
    assert.equal(await succeed("cd old/lib && node ../../new/src/cli/main.js", folder), "4\n");
    assert.deepEqual(
      callsIn(folder).map((call) => `${call.parent}>${call.fn}`),
      [">main", "main>twice", "main>half"],
    );
    const { helpers_removed } = await ok("unwrap", { path: folder });
    assert.deepEqual(helpers_removed.map((path: string) => path.slice(folder.length)).sort(), [
      "/new/src/ouroboros_runtime.cjs",
      "/new/src/ouroboros_runtime.js",
      "/old/ouroboros_runtime.js",
    ]);
  });
});

testWith(
  ["node"],
  "javascript: a function of an import cycle is recorded before its module runs",
  () =>
    withWrapped({
      "a.mjs": 'import "./b.mjs";\nexport function early(n) { return n + 1; }\n',
      "b.mjs": 'import { early } from "./a.mjs";\nconsole.log(early(1));\n',
    }, async (folder) => {
      assert.equal(await succeed("node a.mjs", folder), "2\n");
      assert.equal(callsIn(folder)[0].r, "2");
    }),
);

testWith(
  ["node"],
  "javascript: a file without imports runs as a module, CommonJS or a script",
  () =>
    withWrapped({ "main.js": SCRIPT }, async (folder) => {
      const classic = "vm.runInNewContext(fs.readFileSync(`main.js`, `utf8`), { console })";
      assert.equal(await succeed(`node -e '${classic}'`, folder), "5\n");
      assert.equal(await succeed(`node main.js && ${DENO} run -A main.js`, folder), "5\n5\n");
      await succeed(`echo '{"type":"module"}' > package.json && node main.js`, folder);
      assert.equal(callsIn(folder).length, 3);
    }),
);

testWith(
  ["script"],
  "javascript: Deno without permissions neither asks nor records",
  () =>
    withWrapped({ "script.ts": SCRIPT, "module.ts": `export ${SCRIPT}` }, async (folder) => {
      for (
        const run of ["script.ts", "module.ts", "-R script.ts", "-E module.ts", "-W module.ts"]
      ) {
        // Deno prompts only at a terminal.
        const said = await succeed(`script -qec '${DENO} run ${run}' /dev/null`, folder);
        assert.equal(said.trim(), "5", run);
      }
      assert.ok(!existsSync(join(folder, "debug.info")));
      await succeed(`${DENO} run -E -W module.ts`, folder);
      assert.equal(callsIn(folder).length, 1);
    }),
);

Deno.test("javascript: strict TypeScript checks, with its helper out of scanned folders", () =>
  withWrapped({
    "deno.json": JSON.stringify({
      compilerOptions: {
        noUnusedLocals: true,
        noUnusedParameters: true,
        noImplicitReturns: true,
        allowUnreachableCode: false,
        verbatimModuleSyntax: true,
        noPropertyAccessFromIndexSignature: true,
        lib: ["esnext"],
      },
    }),
    "src/__tests__/sum.ts": `export async function sum(source: AsyncIterable<number>) {
        let total = 0;
        for await (const n of source) total += n;
        return total;
      }
      export function pick(n: number): number {
        try { return n; } catch { return 0; } finally { n++; }
      }
      export function gcd(a: number, b: number) {
        if (!b) return a;
        return gcd(b, a % b);
      }
      export const both = ({ size, size: { width } }: { size: { width: 1 } }) => [size, width];
      export const fail = (): never => { throw new Error("always"); };\n`,
  }, async (folder, { runtime_header }) => {
    assert.equal(runtime_header, join(folder, "src/ouroboros_runtime.js"));
    await succeed(`${DENO} check -q src/__tests__/sum.ts src/ouroboros_runtime.ts`, folder);
  }));
