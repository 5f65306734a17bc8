import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { callProgram } from "../../lib/system/programs.ts";
import * as library from "../../mod.ts";
import { libraryTour, prepareTour } from "../../scripts/tour.ts";
import { CHECKOUT, DENO_ENV } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { testWith } from "../support/toolchains.ts";

const read = (file: string) => Deno.readTextFileSync(join(CHECKOUT, file));

testWith(
  ["node", "python3", "clangd-22", "clang-tidy-22"],
  "every example of the library runs",
  () =>
    withFolder({}, async (folder) => {
      const found = read("lib/adapters/library.ts").matchAll(/@example `(await (\w+)\(.*)`$/gm);
      const examples = new Map([...found].map(([, code, name]) => [name.toLowerCase(), code]));
      const names = Object.keys(library);
      assert.deepEqual([...examples.keys()].sort(), names.map((name) => name.toLowerCase()).sort());

      // Each example needs what those before it in the tour have left.
      const order = new Set(libraryTour().map(({ name }) => name.replaceAll("_", "")));
      const entry = JSON.stringify(pathToFileURL(join(CHECKOUT, "mod.ts")));
      const program = [
        `import * as library from ${entry};`,
        "Object.assign(globalThis, library);",
        /```ts\n([^]*?) \* ```/.exec(read("mod.ts"))![1].replace(/^ \*/gm, "").replace(
          '"@ouro/cli"',
          entry,
        ),
        ...[...order].map((name) =>
          `console.log("${name}:", (${examples.get(name)}).error ?? "ok");`
        ),
      ];
      prepareTour(folder);
      const args = ["run", "-qA", "--config", join(CHECKOUT, "deno.json"), "-"];
      const { stdout, stderr } = await callProgram(Deno.execPath(), args, {
        cwd: folder,
        env: { ...DENO_ENV, XDG_CACHE_HOME: join(folder, "cache") },
        input: program.join("\n"),
      });
      assert.match(stdout, /const twice = /, stderr);
      assert.deepEqual(
        stdout.trim().split("\n").slice(-order.size),
        [...order].map((name) => `${name}: ok`),
        stderr,
      );
    }),
);
