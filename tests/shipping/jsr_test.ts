// The package as JSR would serve it: over HTTP, with no import map and no file beside a module.
import assert from "node:assert/strict";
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

Deno.test("the package passes JSR's checks, and its exports are documented", async () => {
  await succeed('"$DENO" publish --dry-run --allow-dirty', CHECKOUT, { DENO });
  await succeed('"$DENO" doc --lint mod.ts cli.ts mcp.ts', CHECKOUT, { DENO });
});

testWith(
  ["tar"],
  "the published package is a command line, a server and a library",
  () =>
    withFolder({ "consumer.ts": CONSUMER }, async (folder) => {
      for (const name of ["published", "deno_cache"]) Deno.mkdirSync(join(folder, name));
      // The npm packages are those already downloaded; the modules come from the registry alone.
      Deno.symlinkSync(join(DENO_ENV.DENO_DIR, "npm"), join(folder, "deno_cache/npm"));
      await using registry = startRegistry(join(folder, "published"));
      const JSR_URL = `http://127.0.0.1:${registry.addr.port}/`;
      const publish = '"$DENO" publish --allow-dirty --no-check --no-provenance --token made-up';
      await succeed(publish, CHECKOUT, { DENO, JSR_URL });
      assert.throws(
        () => Deno.statSync(join(folder, "published/tests")),
        "tests are not published",
      );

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
