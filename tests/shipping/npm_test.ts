// Both npm installs, with no install script and with no Deno on PATH.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../../lib/system/files.ts";
import { CHECKOUT, until } from "../support/cli.ts";
import { withFolder, writeFiles } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import {
  checkCommandLine,
  checkConfinement,
  checkServer,
  checkViews,
  checkWhy,
  type Installed,
} from "./installed.ts";

const VARIABLES = { DENO: Deno.execPath(), CHECKOUT };

async function install(folder: string, source: string): Promise<Installed> {
  await succeed(
    `npm install -g --ignore-scripts --prefer-offline --prefix prefix ${source}`,
    folder,
  );
  // The other programs of the folders that have a real Deno are still needed.
  writeFiles(folder, { "no_deno/deno": "#!/bin/sh\nexit 127\n" });
  Deno.chmodSync(join(folder, "no_deno/deno"), 0o755);
  return {
    cli: [join(folder, "prefix/bin/ouroboros")],
    server: [join(folder, "prefix/bin/ouroboros-mcp")],
    folder,
    env: {
      PATH: `${join(folder, "no_deno")}:${Deno.env.get("PATH")}`,
      DENO_DIR: join(folder, "deno_cache"),
      XDG_CACHE_HOME: join(folder, "cache"),
    },
  };
}

/** Sends a signal to the launcher alone, waits until the command is gone, and gives the status. */
async function statusAfter({ cli, folder, env }: Installed, node: string, signal: Deno.Signal) {
  const note = join(folder, `${node}.${signal}`);
  writeFiles(folder, { "empty/notes.txt": "" });
  const launcher = new Deno.Command(node, {
    args: [...cli, "run", "--dir", "empty", "--", "sh", "-c", `echo $$ >"${note}"; sleep 600`],
    cwd: folder,
    env,
    stdin: "null",
    stderr: "null",
  }).spawn();
  const pid = () => ifPresent(() => Deno.readTextFileSync(note).trim());
  await until(pid);
  launcher.kill(signal);
  await until(async () => /^(Z.*\n)?$/.test(await succeed(`ps -o stat= -p ${pid()}; :`, folder)));
  return (await launcher.status).code;
}

testWith(["npm", "node-22", "ps"], "the packed tarball installs and works", () =>
  // The user's own configuration files are none of the tool's business.
  withFolder({ "deno.json": "not JSON" }, async (folder) => {
    const pack = '"$DENO" task -q --config "$CHECKOUT/deno.json" pack --output "$PWD"';
    const installed = await install(folder, (await succeed(pack, folder, VARIABLES)).trim());
    await checkCommandLine(installed);
    await checkServer(installed);
    await checkViews(installed);
    await checkWhy(installed);
    await checkConfinement(installed, "landlock");
    const limited = `ulimit -v 20000000; "${installed.cli[0]}" languages 2>&1 || true`;
    assert.match(await succeed(limited, folder), /Raise ulimit -v/);
    // Node 22 can hand its process over to Deno; older ones stay, and relay.
    for (const node of ["node", "node-22"]) {
      assert.equal(await statusAfter(installed, node, "SIGTERM"), 130);
      assert.equal(await statusAfter(installed, node, "SIGKILL"), 137);
    }
    assert.deepEqual(
      globSync("npm/*/*", { cwd: installed.env.DENO_DIR }),
      [],
      "nothing is fetched",
    );
  }));

testWith(["npm", "git"], "a git URL installs and works", () =>
  withFolder({}, async (folder) => {
    // The work tree, not the last commit, is what is being tested.
    await succeed(
      `git init -q repository && cd repository && git --work-tree="$CHECKOUT" add -A &&
       git -c user.name=test -c user.email=test@example.com commit -qm "The work tree"`,
      folder,
      VARIABLES,
    );
    const installed = await install(folder, `git+file://${folder}/repository`);
    Deno.removeSync(join(folder, "repository"), { recursive: true });
    await checkCommandLine(installed);
    await checkWhy(installed);
    const megabytes = await succeed("du -smc deno_cache cache | tail -1", folder);
    assert.ok(parseInt(megabytes) <= 60, megabytes);
    await checkServer(installed);
    await checkConfinement(installed, "landlock");
  }));
