// deno task compile [--target TARGET|all]... [--deno PROGRAM] [--archive] [--output FOLDER]
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { inTemporaryFolder, removeTree } from "../lib/system/files.ts";
import permissions from "../packaging/permissions.json" with { type: "json" };
import { CHECKOUT, step } from "./build_steps.ts";
import { buildBundle, type Bundle } from "./bundle.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

/** Language features that the V8 of Deno 1.37 has, but not by default. */
const V8_FEATURES = [
  "--js-promise-withresolvers",
  "--harmony-array-from-async",
  "--harmony-iterator-helpers",
  "--harmony-set-methods",
];

/** Puts the shims ahead of each entry point, and gives the flags that Deno 1.37 needs. */
function adaptToDeno1({ main, workers }: Bundle): string[] {
  const folder = dirname(main);
  cpSync(join(CHECKOUT, "packaging/deno_1"), join(folder, "deno_1"), { recursive: true });
  for (const file of [main, ...workers]) {
    Deno.writeTextFileSync(file, `import "./deno_1/shims.ts";${Deno.readTextFileSync(file)}`);
  }
  const importMap = {
    imports: { "node:buffer": "./deno_1/buffer.ts" },
    scopes: { "./deno_1/": { "node:buffer": "node:buffer" } },
  };
  Deno.writeTextFileSync(join(folder, "imports.json"), JSON.stringify(importMap));
  return ["--unstable", "--allow-hrtime", "--import-map=imports.json", `--v8-flags=${V8_FEATURES}`];
}

/** Fills `folder` with what a release has for one target. */
async function compile(
  deno: string,
  flags: string[],
  bundle: Bundle,
  target: string,
  folder: string,
): Promise<void> {
  removeTree(folder);
  Deno.mkdirSync(folder, { recursive: true });
  const isWindows = target.includes("windows");
  await step(deno, [
    ...["compile", "--no-config", "--no-lock", "--no-check", ...permissions, ...flags],
    // Without a target Deno 1.37 is its own base, and downloads nothing.
    ...(target === Deno.build.target ? [] : ["--target", target]),
    ...bundle.workers.flatMap((worker) => ["--include", worker]),
    ...["--output", join(folder, isWindows ? "ouroboros.exe" : "ouroboros"), bundle.main],
  ], dirname(bundle.main));
  if (!isWindows) {
    // Deno 1.37 leaves its output writable by everyone.
    Deno.chmodSync(join(folder, "ouroboros"), 0o755);
    Deno.symlinkSync("ouroboros", join(folder, "ouroboros-mcp"));
  }
  Deno.copyFileSync(join(CHECKOUT, "LICENSE"), join(folder, "LICENSE"));
  Deno.writeTextFileSync(join(folder, "THIRD_PARTY_LICENSES"), bundle.licences);
}

/** Packs a folder beside itself, and gives its line for `sha256sum --check`. */
async function archive(folder: string): Promise<string> {
  const name = `${basename(folder)}.tar.gz`;
  await step("tar", ["-czf", name, basename(folder)], dirname(folder));
  const hash = createHash("sha256").update(Deno.readFileSync(`${folder}.tar.gz`));
  return `${hash.digest("hex")}  ${name}\n`;
}

const { values: options } = parseArgs({
  args: Deno.args,
  options: {
    target: { type: "string", multiple: true, default: [Deno.build.target] },
    deno: { type: "string", default: Deno.execPath() },
    archive: { type: "boolean" },
    output: { type: "string", default: "dist" },
  },
});
const deno = options.deno === basename(options.deno) ? options.deno : resolve(options.deno);

await inTemporaryFolder(async (temporary) => {
  const bundle = await buildBundle(temporary);
  const isDeno1 = (await step(deno, ["--version"], temporary)).startsWith("deno 1.");
  const flags = isDeno1 ? adaptToDeno1(bundle) : [];
  let sums = "";
  for (const target of options.target.includes("all") ? TARGETS : options.target) {
    if (isDeno1 && !target.includes("linux")) throw new Error("The shims for Deno 1 need Linux.");
    const folder = resolve(options.output, `ouroboros-${target}`);
    await compile(deno, flags, bundle, target, folder);
    if (options.archive) sums += await archive(folder);
    console.log(folder);
  }
  if (sums) Deno.writeTextFileSync(join(options.output, "SHA256SUMS"), sums);
});
