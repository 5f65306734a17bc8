// The package as JSR would serve it: over HTTP, with no import map and no file beside a module.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, DENO_ENV } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { checkCommandLine, checkConfinement, checkServer, checkViews } from "./installed.ts";
import { startRegistry } from "./registry.ts";

const DENO = Deno.execPath();

const CONSUMER = `import { wrapCodeSnippet } from "jsr:@ouro/cli";
const reply = await wrapCodeSnippet({ code: "def one():\\n    return 1\\n", language: "python" });
const count: number = reply.ok ? reply.functions_wrapped : -1;
console.log(count);
// @ts-expect-error: the arguments are typed.
export const wrong = () => wrapCodeSnippet({ code: 1 });
`;

/** What the registry refuses, and `deno publish --dry-run` lets through. */
function checkRegistryRules(folder: string) {
  const paths = globSync("**/*", { cwd: folder })
    .filter((path) => Deno.statSync(join(folder, path)).isFile);
  assert.ok(
    paths.includes("lib/adapters/library.ts") && !paths.some((path) => /^tests/.test(path)),
  );
  assert.equal(new Set(paths.map((path) => path.toLowerCase())).size, paths.length);
  assert.deepEqual(paths.filter((path) => !/^[\w./+@-]{1,154}$/.test(path)), []);
  const texts = paths.map((path) => Deno.readTextFileSync(join(folder, path)));
  assert.ok(texts.join("").length < 20e6);
  const refused = /\bwith:?\s*\{\s*type:\s*"(?!json)|^declare (global|module)|from "https?:/m;
  assert.deepEqual(
    paths.filter((path, at) => /(?<!\.text)\.ts$/.test(path) && refused.test(texts[at])),
    [],
  );
}

testWith(
  ["tar"],
  "the published package passes JSR's rules, and is a command line, a server and a library",
  () =>
    withFolder({ "consumer.ts": CONSUMER }, async (folder) => {
      for (const name of ["published", "deno_cache"]) Deno.mkdirSync(join(folder, name));
      // The npm packages are those already downloaded; the modules come from the registry alone.
      Deno.symlinkSync(join(DENO_ENV.DENO_DIR, "npm"), join(folder, "deno_cache/npm"));
      await using registry = startRegistry(join(folder, "published"));
      const JSR_URL = `http://127.0.0.1:${registry.addr.port}/`;
      await succeed(
        `cd "$("$DENO" task -q --config "$CHECKOUT/deno.json" stage --output "$PWD")" &&
         "$DENO" doc --lint mod.ts cli.ts mcp.ts && "$DENO" publish --no-provenance --token made-up`,
        folder,
        { DENO, JSR_URL, CHECKOUT },
      );
      checkRegistryRules(join(folder, "published"));

      const env = {
        JSR_URL,
        DENO_DIR: join(folder, "deno_cache"),
        XDG_CACHE_HOME: join(folder, "cache"),
      };
      const run = [DENO, "run", "-q", "-A"];
      const installed = {
        cli: [...run, "jsr:@ouro/cli"],
        server: [...run, "jsr:@ouro/cli/mcp"],
        folder,
        env,
      };
      await checkCommandLine(installed);
      await checkServer(installed);
      await checkViews(installed);
      await checkConfinement(installed, "landlock");
      const consume = '"$DENO" run -q -A --check consumer.ts --version';
      assert.equal(await succeed(consume, folder, { ...env, DENO }), "1\n");
    }),
);
