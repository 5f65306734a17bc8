// Bundles the tool, with its grammars and runtimes, for the binary and the npm package. Each lazy
// import stays a file of its own, so that a command parses only what it uses.
import { globSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../deno.json" with { type: "json" };
import { GRAMMAR_NAMES } from "../grammars/names.ts";
import { locateGrammar } from "../grammars/wasm.ts";
import { CHECKOUT, step } from "./build_steps.ts";
import { embedWasm } from "./embedded_wasm.ts";
import { thirdPartyLicences } from "./licences.ts";
import { inTemporaryFolder } from "../lib/system/files.ts";

/** A folder of JavaScript that needs no npm package. */
export interface Bundle {
  /** The path of the entry point, for `deno run`. */
  main: string;
  /** The paths of the modules that are started as workers. */
  workers: string[];
  /** The licences of the packages that went in. */
  licences: string;
}

const WORKER = /new Worker\(\s*new URL\("([^"]+\.ts)",\s*import\.meta\.url\)/g;

function urlOf(path: string): string {
  return pathToFileURL(resolve(CHECKOUT, path)).href;
}

function filesIn(folder: string, pattern: string): string[] {
  return globSync(pattern, { cwd: folder }).map((name) => join(folder, name));
}

/** The bundler does not follow a worker's URL, so each worker is an entry point too. */
function workerSources(): string[] {
  const paths = filesIn(CHECKOUT, "lib/**/*.ts").flatMap((file) =>
    [...Deno.readTextFileSync(file).matchAll(WORKER)].map(([, path]) => join(dirname(file), path))
  );
  return [...new Set(paths)];
}

async function runBundler(entryPoints: string[], folder: string, output: string): Promise<void> {
  await embedWasm(folder, urlOf);
  const imports = { ...manifest.imports, [urlOf("grammars/wasm.ts")]: "./wasm.ts" };
  Deno.writeTextFileSync(join(folder, "deno.json"), JSON.stringify({ imports }));
  Deno.copyFileSync(join(CHECKOUT, "deno.lock"), join(folder, "deno.lock"));
  // Entry points in one folder come out in one folder, beside the chunks.
  for (const path of entryPoints) {
    Deno.writeTextFileSync(join(folder, basename(path)), `import ${JSON.stringify(urlOf(path))};`);
  }
  const flags = ["--frozen", "--code-splitting", "--minify", "--sourcemap=external"];
  const names = entryPoints.map((path) => basename(path));
  await step(Deno.execPath(), ["bundle", ...flags, "--outdir", output, ...names], folder);
}

/** Removes the source maps, and gives the files that they say went in. */
function takeSources(output: string): string[] {
  return filesIn(output, "*.map").flatMap((map) => {
    const { sources }: { sources: string[] } = JSON.parse(Deno.readTextFileSync(map));
    Deno.removeSync(map);
    return sources.map((source) => resolve(output, source));
  });
}

function pointAtBundledWorkers(output: string): void {
  for (const file of filesIn(output, "*.js")) {
    const text = Deno.readTextFileSync(file).replace(
      WORKER,
      (start, path) => start.replace(path, `./${basename(path, ".ts")}.js`),
    );
    Deno.writeTextFileSync(file, text);
  }
}

/** Builds the bundle in `output`, a folder that is empty or not there yet. */
export async function buildBundle(output: string): Promise<Bundle> {
  output = resolve(output);
  const workers = workerSources();
  await inTemporaryFolder((folder) =>
    runBundler(["packaging/main.ts", ...workers], folder, output)
  );
  pointAtBundledWorkers(output);
  return {
    main: join(output, "main.js"),
    workers: workers.map((path) => join(output, `${basename(path, ".ts")}.js`)),
    licences: thirdPartyLicences([...takeSources(output), ...GRAMMAR_NAMES.map(locateGrammar)]),
  };
}
