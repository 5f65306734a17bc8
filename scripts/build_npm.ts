// deno task pack [--output FOLDER]
// Packs the npm release: the checkout's package.json, with the bundle in place of the sources.
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import checkoutPackage from "../package.json" with { type: "json" };
import { CHECKOUT, step } from "./build_steps.ts";
import { buildBundle } from "./bundle.ts";
import { inTemporaryFolder } from "../lib/system/files.ts";

const COPIED = ["LICENSE", "README.md", "packaging/npm", "packaging/permissions.json", "skills"];

const { values } = parseArgs({
  args: Deno.args,
  options: { output: { type: "string", default: "dist" } },
});
const output = resolve(values.output);

await inTemporaryFolder(async (folder) => {
  const { licences } = await buildBundle(join(folder, "bundle"));
  Deno.writeTextFileSync(join(folder, "THIRD_PARTY_LICENSES"), licences);
  for (const path of COPIED.filter((path) => existsSync(join(CHECKOUT, path)))) {
    cpSync(join(CHECKOUT, path), join(folder, path), { recursive: true });
  }
  const manifest = { ...checkoutPackage, type: "module", files: undefined };
  Deno.writeTextFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  Deno.mkdirSync(output, { recursive: true });
  const name = await step("npm", ["pack", "--silent", "--pack-destination", output], folder);
  console.log(join(output, name.trim()));
});
