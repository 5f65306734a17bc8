// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { walk } from "../../lib/system/walk.ts";
import { DENO_ENV, entryPoint, ouroboros } from "../support/cli.ts";
import { type Files, withFolder, writeFiles } from "../support/folder.ts";

export interface Project {
  project: string;
  env: Record<string, string>;
  /** `ouroboros run --json FLAGS -- COMMAND`, which must leave every file of the project as it is. */
  run(command: string[], ...flags: string[]): Promise<any>;
}

/** Every name below a folder, with each file's size and time. */
export function snapshot(folder: string) {
  return [...walk(folder)].map(({ path, relative, isFile }) => {
    const { size, mtime } = Deno.lstatSync(path);
    return isFile ? `${relative} ${size} ${mtime?.getTime()}` : relative;
  });
}

/** Runs `use` on a project that holds `files`, with a cache folder of its own. */
export function withProject(files: Files, use: (project: Project) => Promise<void>) {
  return withFolder({}, async (top) => {
    const project = join(top, "my project");
    writeFiles(project, files);
    const goCache = Deno.env.get("GOCACHE") ?? join(Deno.env.get("HOME")!, ".cache/go-build");
    const env = { XDG_CACHE_HOME: join(top, "cache"), GOCACHE: goCache };
    const run: Project["run"] = async (command, ...flags) => {
      const before = snapshot(project);
      const { stdout, stderr } = await ouroboros(["run", "--json", ...flags, "--", ...command], {
        cwd: project,
        env,
      });
      assert.deepEqual(snapshot(project), before);
      assert.ok(stdout, stderr);
      return JSON.parse(stdout);
    };
    await use({ project, env, run });
  });
}

/** A folder for PATH whose `bwrap` does not work, as where user namespaces are closed to it. */
export function brokenBubblewrap(parent: string) {
  writeFiles(parent, { "bin/bwrap": "#!/bin/sh\nexit 1\n" });
  Deno.chmodSync(join(parent, "bin/bwrap"), 0o755);
  return join(parent, "bin");
}

export const COMMIT = "git -c user.name=t -c user.email=t@t commit -q";

/** The tool with its arguments, for a shell. */
export function commandLine(args: string[], env: Record<string, string>) {
  const variables = Object.entries({ ...DENO_ENV, ...env }).map((pair) => pair.join("="));
  return ["env", ...variables, Deno.execPath(), ...entryPoint("cli.ts"), ...args].map((word) =>
    `'${word}'`
  ).join(" ");
}
