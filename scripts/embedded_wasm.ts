import { Buffer } from "node:buffer";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { GRAMMAR_NAMES } from "../grammars/names.ts";
import { readGrammar, readParserCore } from "../grammars/wasm.ts";
import { CHECKOUT, step } from "./build_steps.ts";

/**
 * Writes into `folder` a stand-in for grammars/wasm.ts, and a module of packed bytes for each WASM
 * file. `specifierOf` says how a module there imports a file of the checkout.
 */
export async function embedWasm(
  folder: string,
  specifierOf: (path: string) => string,
): Promise<void> {
  // The grammars' licences are in their packages, which a run alone does not keep.
  await step(Deno.execPath(), ["install", "--frozen", "--quiet"], CHECKOUT);
  const pack = (name: string, bytes: Uint8Array): string => {
    const packed = Buffer.from(gzipSync(bytes)).toString("base64");
    Deno.writeTextFileSync(join(folder, `${name}_wasm.js`), `export default "${packed}";`);
    return `unpack(import("./${name}_wasm.js"))`;
  };
  const readers = await Promise.all(
    GRAMMAR_NAMES.map(async (name) => `${name}: () => ${pack(name, await readGrammar(name))}`),
  );
  Deno.writeTextFileSync(
    join(folder, "wasm.ts"),
    `import { unpack } from ${JSON.stringify(specifierOf("packaging/unpack.ts"))};
    const readers = { ${readers.join(", ")} };
    export const readGrammar = (name: keyof typeof readers) => readers[name]();
    export const readParserCore = () => ${pack("core", await readParserCore())};`,
  );
}
