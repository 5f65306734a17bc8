// deno task stage [--output FOLDER]
// Fills the folder in which `deno publish` is run. JSR refuses text imports, so there each such file
// is a plain module; and the grammars are inside, so that no user fetches their native builds.
import { cpSync, globSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import manifest from "../deno.json" with { type: "json" };
import { GRAMMAR_NAMES } from "../grammars/names.ts";
import { locateGrammar, locateParserCore } from "../grammars/wasm.ts";
import { removeTree } from "../lib/system/files.ts";
import { CHECKOUT } from "./build_steps.ts";
import { embedWasm } from "./embedded_wasm.ts";
import { thirdPartyLicences } from "./licences.ts";

const COPIED = ["*.ts", "LICENSE", "README.md", "{grammars,lib}/**/*.ts", "packaging/unpack.ts"];

/** `"PATH" with { type: "text" }`, or in a dynamic import `"PATH", { with: { type: "text" } }`. */
const TEXT_IMPORT =
  /"(\.[^"\n]+)"(?:\s+with\s*\{\s*type:\s*"text",?\s*\}|,\s*\{\s*with:\s*\{\s*type:\s*"text",?\s*\},?\s*\})/g;

function write(path: string, text: string): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text);
}

function stageModule(path: string, stage: string): void {
  const source = Deno.readTextFileSync(join(CHECKOUT, path));
  const staged = source.replace(TEXT_IMPORT, (_, specifier) => {
    const file = join(dirname(path), specifier);
    const text = JSON.stringify(Deno.readTextFileSync(join(CHECKOUT, file)));
    write(join(stage, `${file}.text.ts`), `const text: string = ${text};\nexport default text;\n`);
    return `"${specifier}.text.ts"`;
  });
  write(join(stage, path), staged);
}

const { values } = parseArgs({
  args: Deno.args,
  options: { output: { type: "string", default: "dist" } },
});
const stage = resolve(values.output, "jsr");
removeTree(stage);
Deno.mkdirSync(stage, { recursive: true });

for (const path of globSync(COPIED, { cwd: CHECKOUT })) {
  if (path.endsWith(".ts")) stageModule(path, stage);
  else cpSync(join(CHECKOUT, path), join(stage, path));
}
await embedWasm(join(stage, "grammars"), (path) => `../${path}`);
const wasmFiles = [...GRAMMAR_NAMES.map(locateGrammar), locateParserCore()];
write(join(stage, "THIRD_PARTY_LICENSES"), thirdPartyLicences(wasmFiles));
const { name, version, license, exports, imports } = manifest;
// The stage may be in a folder that git ignores, as `deno publish` otherwise would too.
const publish = { exclude: ["!."] };
write(
  join(stage, "deno.json"),
  JSON.stringify({ name, version, license, exports, imports, publish, lock: false }, null, 2),
);
console.log(stage);
