import { resolve } from "node:path";
import * as z from "zod";
import { refusals } from "../refusal.ts";
import { defineOperation, type Operation } from "./operation.ts";

const DEFAULT_CHECKS = "bugprone-*,clang-analyzer-*,performance-*,clang-diagnostic-*";
const DEFAULT_INDEX_SECONDS = 60;

const path = z.string().min(1).describe("A file that declares or uses the symbol.");
const symbol = z.string().min(1).describe("add, Cart::total, or add(int, int)");
const compile_commands_dir = z.string().optional();
const index = {
  compile_commands_dir,
  index_timeout: z.number().min(0).default(DEFAULT_INDEX_SECONDS).describe("Seconds"),
};
const limit = z.number().int().min(1);

const place = { file: z.string(), line: z.number() };
const indexState = { index_complete: z.boolean(), note: z.string().optional() };
const counted = { matched: z.number(), returned: z.number() };

const queries = (): Promise<typeof import("../clang/queries.ts")> => import("../clang/queries.ts");

const lintFile = defineOperation({
  name: "lint_file",
  title: "Lint a C or C++ file",
  description: "Runs clang-tidy on a C or C++ file, leaving out what instrumentation causes.",
  effect: "reads",
  input: z.object({ path: z.string().min(1), checks: z.string().min(1).default(DEFAULT_CHECKS) }),
  output: z.object({
    path: z.string(),
    language: z.string(),
    tool: z.string(),
    checks: z.string(),
    diagnostics: z.array(z.object({
      ...place,
      column: z.number(),
      severity: z.enum(["error", "warning"]),
      message: z.string(),
      check: z.string(),
    })),
    counts: z.object({ error: z.number(), warning: z.number() }),
    filtered_instrumentation_noise: z.number(),
    filtered_out_of_file: z.number(),
    note: z.string().optional(),
  }),
  cli: { command: "lint", positionals: ["path"], example: "src/parser.c" },
  whenCut: "Pass fewer checks to get the rest.",
  run: async ({ path, checks }, { signal }) =>
    (await import("../clang/lint.ts")).lintFile(path, checks, signal),
});

const symbolSearch = defineOperation({
  name: "symbol_search",
  title: "Search C and C++ symbols",
  description: "Finds C and C++ symbols in a tree by fuzzy name.",
  effect: "reads",
  input: z.object({
    query: z.string(),
    root: z.string().min(1),
    ...index,
    limit: limit.default(100),
  }),
  output: z.object({
    query: z.string(),
    root: z.string(),
    ...indexState,
    ...counted,
    symbols: z.array(
      z.object({ name: z.string(), kind: z.string(), container: z.string(), ...place }),
    ),
  }),
  cli: { command: "symbols", positionals: ["query", "root"], example: "parse ." },
  async run({ query, root, limit, ...scope }) {
    const { all, ...state } = await (await queries()).findSymbols({ ...scope, path: root }, query);
    const symbols = all.slice(0, limit)
      .map(({ name, kind, container, file, line }) => ({ name, kind, container, file, line }));
    return {
      query,
      root: resolve(root),
      ...state,
      matched: all.length,
      returned: symbols.length,
      symbols,
    };
  },
});

const documentSymbols = defineOperation({
  name: "document_symbols",
  title: "List a file's symbols",
  description:
    "Lists a file's functions, in any of the languages, by the names that wrap_functions " +
    "takes; for C and C++, its other symbols too.",
  effect: "reads",
  input: z.object({ path: z.string().min(1) }),
  output: z.object({
    path: z.string(),
    count: z.number(),
    symbols: z.array(z.object({ name: z.string(), kind: z.string(), line: z.number() })),
  }),
  cli: { command: "doc-symbols", positionals: ["path"], example: "cart.py" },
  whenCut: "The command line's doc-symbols prints them all.",
  async run(input) {
    const { findTarget, readSourceFile } = await import("../workspace/source_files.ts");
    const { functionsOf } = await import("../workspace/survey.ts");
    const { isCFamily } = await import("../clang/tree.ts");
    const { path, isFolder } = findTarget(input.path);
    if (isFolder) throw refusals.folderForFile(path);
    const found = isCFamily(path)
      ? await (await queries()).symbolsOfFile(path)
      : await functionsOf(readSourceFile(path));
    return {
      path,
      count: found.length,
      symbols: found.map(({ name, kind, line }) => ({ name, kind, line })),
    };
  },
});

const references = defineOperation({
  name: "references",
  title: "Find references",
  description: "Finds every mention of a C or C++ symbol in its project.",
  effect: "reads",
  input: z.object({ path, symbol, ...index, limit: limit.default(200) }),
  output: z.object({
    symbol: z.string(),
    ...indexState,
    ...counted,
    references: z.array(z.object({ ...place, container: z.string(), text: z.string() })),
  }),
  cli: { command: "refs", positionals: ["path", "symbol"], example: "src/cart.cc Cart::total" },
  whenCut: "The command line's refs prints them all.",
  async run({ symbol, limit, ...scope }) {
    const { all, ...state } = await (await queries()).findReferences(scope, symbol);
    const references = all.slice(0, limit);
    return { symbol, ...state, matched: all.length, returned: references.length, references };
  },
});

const direction = z.enum(["incoming", "outgoing"]);

const callHierarchy = defineOperation({
  name: "call_hierarchy",
  title: "Find callers or callees",
  description: "Finds from the source who calls a C or C++ function, or whom it calls, to a depth.",
  effect: "reads",
  input: z.object({
    path,
    symbol,
    direction: direction.default("incoming"),
    ...index,
    depth: limit.default(1),
  }),
  output: z.object({
    symbol: z.string(),
    direction,
    ...indexState,
    calls: z.array(z.object({
      name: z.string(),
      kind: z.string(),
      ...place,
      depth: z.number(),
      via: z.string(),
      call_lines: z.array(z.number()),
    })),
  }),
  cli: {
    command: "callers",
    positionals: ["path", "symbol"],
    example: "src/parser.c parse_value --depth 3",
  },
  whenCut: "Ask with less depth, or about one of the functions listed.",
  async run({ symbol, direction, depth, ...scope }) {
    return {
      symbol,
      direction,
      ...await (await queries()).findCalls(scope, symbol, direction, depth),
    };
  },
});

const describeSymbol = defineOperation({
  name: "describe_symbol",
  title: "Describe a symbol",
  description: "Gives a C or C++ symbol's definition, type and documentation.",
  effect: "reads",
  input: z.object({ path, symbol, compile_commands_dir }),
  output: z.object({
    symbol: z.string(),
    definition: z.object(place).nullable(),
    hover: z.string(),
    ...indexState,
  }),
  cli: {
    command: "describe",
    positionals: ["path", "symbol"],
    example: "src/parser.c parse_value",
  },
  async run({ symbol, ...scope }) {
    const { describeSymbol } = await queries();
    return {
      symbol,
      ...await describeSymbol({ ...scope, index_timeout: DEFAULT_INDEX_SECONDS }, symbol),
    };
  },
});

/** The operations that read source rather than a trace. */
export const symbolOperations: Operation[] = [
  lintFile,
  symbolSearch,
  documentSymbols,
  references,
  callHierarchy,
  describeSymbol,
];
