// The rules of docs/architecture.md.
import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { parse } from "@babel/parser";
import { LANGUAGES } from "../../lib/languages/list.ts";
import { refusals } from "../../lib/refusal.ts";
import { walk } from "../../lib/system/walk.ts";

const ROOT = join(import.meta.dirname!, "../..");

/** From the top. Folders in one row may import one another. */
const LAYERS = [
  ["adapters"],
  ["operations"],
  ["why"],
  ["present"],
  ["trace/query"],
  ["trace/index"],
  ["trace/scan"],
  ["run", "draft", "clang"],
  ["workspace"],
  ["process"],
  ["languages"],
  ["instrument"],
  ["format"],
  ["system", "refusal", "version"],
];

function filesIn(folder: string) {
  return [...walk(join(ROOT, folder), () => true)].filter(({ isFile }) => isFile)
    .map(({ path }) => relative(ROOT, path));
}

const MODULES = new Map(
  filesIn("lib").filter((file) => file.endsWith(".ts")).map((file) => {
    const text = Deno.readTextFileSync(join(ROOT, file));
    const { comments } = parse(text, { sourceType: "module", plugins: ["typescript"] });
    const code = comments!.reduceRight(
      (rest, { start, end }) => rest.slice(0, start) + rest.slice(end),
      text,
    );
    const imports = [
      ...code.matchAll(
        /^(?:import|export) (type )?(?:[^";]*?from )?"([^"]+)"|import\(\s*"([^"]+)"/gm,
      ),
    ]
      .map(([, isType, named, lazy]) => {
        const target = named ?? lazy;
        return { isType, target: target.startsWith(".") ? join(dirname(file), target) : target };
      });
    return [file, { code, imports }];
  }),
);

function layerOf(file: string) {
  const layer = LAYERS.findIndex((names) => names.some((name) => file.startsWith(`lib/${name}`)));
  assert.notEqual(layer, -1, `${file} is in no layer`);
  return layer;
}

Deno.test("imports point down", () => {
  const upward = [...MODULES].flatMap(([file, { imports }]) =>
    imports.filter(({ target }) => MODULES.has(target) && layerOf(target) < layerOf(file))
      .map(({ target }) => `${file} imports ${target}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("the instrumenter does no I/O, by itself or through an import", () => {
  const pure = [...MODULES.keys()].filter((file) =>
    /^lib\/(instrument|languages\/\w+\/(syntax|emit))\//.test(file)
  );
  assert.ok(pure.length > 40);
  const ways = new Map(pure.map((file) => [file, file])), faults: string[] = [];
  for (const [file, way] of ways) {
    const { code, imports } = MODULES.get(file)!;
    // Text that is emitted may speak of the platform; calling it is another thing.
    if (/(?<![\w.])Deno\.\w+(\.\w+)?\(/.test(code)) faults.push(way);
    for (const { target } of imports.filter(({ isType }) => !isType)) {
      if (/^node:(fs|child_process|os|process)/.test(target)) faults.push(`${way} > ${target}`);
      if (MODULES.has(target) && !ways.has(target)) ways.set(target, `${way} > ${target}`);
    }
  }
  assert.deepEqual(faults, []);
});

Deno.test("only a language's own folder and the list name it", () => {
  // `go` and `c` are common words, so they go by their tools and files.
  const names = LANGUAGES.map(({ name }) => name).filter((name) => name.length > 2);
  const signs = [
    ...names,
    "typescript",
    "pytest",
    "gofmt",
    "go\\.mod",
    "dotnet",
    "mvn",
    "node_modules",
  ];
  const named = new RegExp(`\\b(${signs.join("|")})3?\\b|languages/\\w+/`, "i");
  const leaks = [...MODULES]
    // clangd's tools are about C and C++, and the generated library repeats descriptions.
    .filter(([file]) => !/^lib\/(languages|clang)\/|^lib\/adapters\/library\.ts/.test(file))
    .flatMap(([file, { code }]) =>
      code.split("\n").filter((line) => named.test(line) && !/^\s*example: /.test(line))
        .map((line) => `${file}: ${line.trim()}`)
    );
  assert.deepEqual(leaks, []);
});

Deno.test("no file written by hand is much over 400 lines", () => {
  const long = [...filesIn("lib"), ...filesIn("runtimes")]
    .filter((file) => file !== "lib/adapters/library.ts" && !/(^|\/)(\.|__pycache__)/.test(file))
    .filter((file) => Deno.readTextFileSync(join(ROOT, file)).split("\n").length > 460);
  assert.deepEqual(long, []);
});

Deno.test("every refusal comes from the catalogue, and every entry of it is used", () => {
  const files = [...MODULES.keys(), ...filesIn("grammars")].filter((f) => f !== "lib/refusal.ts");
  const texts = files.map((file) => Deno.readTextFileSync(join(ROOT, file))), all = texts.join();
  assert.deepEqual(files.filter((_, at) => /\b(new|extends) Refusal\b/.test(texts[at])), []);
  assert.deepEqual(Object.keys(refusals).filter((kind) => !all.includes(`refusals.${kind}(`)), []);
});
