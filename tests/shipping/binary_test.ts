// The binary, from its release archive, where there is no Deno, cache, checkout or network.
import assert from "node:assert/strict";
import { join } from "node:path";
import { findProgram } from "../../lib/system/programs.ts";
import { mapConcurrently } from "../../lib/system/pacing.ts";
import { PROGRAMS } from "../polyglot/programs.ts";
import { CHECKOUT, DENO_ENV } from "../support/cli.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import {
  call,
  checkCommandLine,
  checkConfinement,
  checkServer,
  checkViews,
  checkWhy,
  converse,
  type Installed,
} from "./installed.ts";

async function install(folder: string): Promise<Installed> {
  const name = `ouroboros-${Deno.build.target}`;
  await succeed(
    `"$DENO" task -q --config "$CHECKOUT/deno.json" compile --deno deno-1.37 --archive --output "$PWD/dist"
     (cd dist && sha256sum --check SHA256SUMS) && tar -xzf dist/${name}.tar.gz && rm -r dist`,
    folder,
    { DENO: Deno.execPath(), CHECKOUT },
  );
  const denos = [Deno.execPath(), findProgram(["deno"]), findProgram(["deno-1.37"])];
  const hidden = [
    ...[CHECKOUT, DENO_ENV.DENO_DIR].map((path) => `--tmpfs '${Deno.realPathSync(path)}'`),
    ...denos.flatMap((path) => path ? `--ro-bind /dev/null '${Deno.realPathSync(path)}'` : []),
  ];
  // In a file, since node:child_process rewrites arguments that name Deno's executable.
  writeFiles(folder, {
    "bare.sh": `exec bwrap --dev-bind / / --unshare-net --die-with-parent ${hidden.join(" ")} "$@"`,
  });
  const bare = ["sh", join(folder, "bare.sh")];
  return {
    cli: [...bare, join(folder, name, "ouroboros")],
    server: [...bare, join(folder, name, "ouroboros-mcp")],
    folder,
    env: { XDG_CACHE_HOME: join(folder, "cache"), NO_COLOR: "1" },
  };
}

/** In one conversation, since Deno 1.37 takes half a second to start. */
function checkLanguages(binary: Installed) {
  assert.equal(PROGRAMS.length, 8);
  return converse(binary, async (tool) => {
    await mapConcurrently(PROGRAMS, 2, async ({ language, recipe, files }) => {
      const path = join(binary.folder, language);
      writeFiles(path, files());
      assert.ok((await tool("wrap_file", { path })).functions_wrapped >= 10, language);
      await succeed(`${recipe.build?.("") ?? ":"} && ${recipe.run("")} calls`, path);
      const { records, malformed } = await tool("read_trace", { path, args: "2, 3" });
      assert.deepEqual([records[0].outcome, malformed], ["5", 0], language);
      await tool("unwrap", { path });
      assert.deepEqual(Deno.readFileSync(join(path, recipe.file)), files()[recipe.file]);
    });
  });
}

/** `detached` is a shim there. A command has its own session, and a timeout ends its children. */
async function checkTimeout(binary: Installed) {
  writeFiles(binary.folder, { "empty/notes.txt": "" });
  const script = "sleep 600 & echo $! $(ps -o sid= -p $$); wait";
  const words = ["run", "--dir", "empty", "--json", "--timeout", "3", "--", "sh", "-c", script];
  const { code, stdout } = await call(binary, words);
  assert.equal(code, 124, stdout);
  const [, child, session] = /^(\d+) (\d+)/.exec(JSON.parse(stdout).stdout)!;
  assert.notEqual(session, (await succeed("ps -o sid= -p $$", "/")).trim());
  assert.match(await succeed(`ps -o stat= -p ${child}; :`, "/"), /^(Z.*\n)?$/);
}

/** `ctime` is a shim there. Nothing else shows an edit that keeps the size and `mtime`. */
async function checkQuietEdit(binary: Installed) {
  const source = join(binary.folder, "edited/main.py");
  for (const digit of "12") {
    writeFiles(binary.folder, { "edited/main.py": `def one(): print(${digit})\none()\n` });
    Deno.utimeSync(source, 1e9, 1e9);
    const { stdout } = await call(binary, ["run", "--dir", "edited", "--", "python3", "main.py"]);
    assert.equal(stdout, `${digit}\n`);
  }
}

testWith(
  ["deno-1.37", "bwrap", "ps", ...PROGRAMS.flatMap(({ recipe }) => recipe.needs)],
  "the binary works on its own",
  () =>
    withFolder({}, async (folder) => {
      const binary = await install(folder);
      const licences = join(binary.cli.at(-1)!, "../THIRD_PARTY_LICENSES");
      for (const name of ["zod", "web-tree-sitter", "tree-sitter-elixir", "commander"]) {
        assert.match(Deno.readTextFileSync(licences), new RegExp(`^==== ${name} \\d`, "m"));
      }
      await checkCommandLine(binary);
      await checkWhy(binary);
      await checkServer(binary);
      await checkConfinement(binary, "bubblewrap");
      await checkConfinement(binary, "landlock");
      await checkQuietEdit(binary);
      await checkViews({ ...binary, cli: binary.cli.slice(-1) });
      await Promise.all([checkTimeout(binary), checkLanguages(binary)]);
    }),
);
