// Holds every runtime to lib/format.
import assert from "node:assert/strict";
import { join } from "node:path";
import {
  MARKERS,
  RUNTIME_CONSTANTS,
  SECRET_WORDS,
  TRACE_NAME,
  VARIABLES,
} from "../../lib/format/limits.ts";
import { LANGUAGES } from "../../lib/languages/list.ts";
import { walk } from "../../lib/system/walk.ts";
import { sourceOf } from "../../lib/workspace/wrap_sources.ts";
import { CHECKOUT } from "../support/cli.ts";
import { withFolder } from "../support/folder.ts";

/** What every helper needs, with or without `run`. */
const NEEDED =
  /^(RECORD_BYTES|VALUE_CHARACTERS|ITEMS_PER_LEVEL|TRACE_BYTES|SECRET_WORDS|TRACE_NAME|MASKED_MARKER|(TRACE|MAX_CALLS|MAX_BYTES|SECRETS)_VARIABLE)$/;

/** Strings that only a constant may give. "secret" alone is too common a word to look for. */
const RESERVED = [
  ...SECRET_WORDS.filter((word) => word !== "secret"),
  ...Object.values(VARIABLES),
  MARKERS.masked,
  MARKERS.notCaptured,
  TRACE_NAME,
];

/** Letters and digits alone, since each language spells a declaration in its own way. */
const bare = (text: string) => text.replace(/[^a-z\d\n]/gi, "").toLowerCase();

for (const { name, extensions: [extension], load } of LANGUAGES) {
  Deno.test(`${name}: the helper has the format's constants`, () =>
    withFolder({ "go.mod": "module m\n" }, async (root) => {
      const { language } = await load(), label = `a${extension}`;
      const text = { text: "", encoding: "utf8" as const, extension, label, root };
      const helpers = language.helpers(sourceOf(language, { ...text, path: join(root, label) }));
      const lines = bare(helpers.map(({ text }) => text).join("\n")).split("\n");
      const missing = RUNTIME_CONSTANTS.filter(([constant, value]) =>
        NEEDED.test(constant) && !lines.some((line) => line.endsWith(bare(constant + value)))
      );
      assert.deepEqual(missing.map(([constant]) => constant), []);
    }));

  Deno.test(`${name}: the runtime spells no word or limit of the format itself`, () => {
    const names = RUNTIME_CONSTANTS.map(([constant]) => constant).join("|");
    const ownLimit = new RegExp(String.raw`(\b|OURO_)(${names})\b:? *=? *\d`);
    const faults = [...walk(join(CHECKOUT, "runtimes", name), ({ name }) => name !== "__pycache__")]
      .filter(({ isFile, name }) => isFile && name !== "lint")
      .flatMap(({ path, relative }) =>
        Deno.readTextFileSync(path).split("\n")
          .filter((line) => !/^\s*(\/[/*]|\*|# |@doc|""")/.test(line))
          .filter((line) =>
            ownLimit.test(line) ||
            line.match(/"[^"]*"/g)?.some((text) => RESERVED.some((word) => text.includes(word)))
          )
          .map((line) => `${relative}: ${line.trim()}`)
      );
    assert.deepEqual(faults, []);
  });
}
