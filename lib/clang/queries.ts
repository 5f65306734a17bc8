import { pathToFileURL } from "node:url";
import { refusals } from "../refusal.ts";
import type { Clangd } from "./clangd.ts";
import { kindName, type Location, type Place, Places, type Position } from "./places.ts";
import { withClangd } from "./pool.ts";
import { requireVersion } from "./programs.ts";
import {
  type Declared,
  declaredIn,
  pointAt,
  qualified,
  resolveSymbol,
  searchSymbols,
} from "./symbols.ts";
import { findCTarget, treeOf } from "./tree.ts";

/** Where to ask, and how long to wait for the index. */
export interface Scope {
  path: string;
  compile_commands_dir?: string;
  index_timeout: number;
}

/** How far an answer can be trusted. */
export interface IndexState {
  index_complete: boolean;
  note?: string;
}

/** A caller or callee. `via` is the function at the depth before. */
export interface CallEdge extends Place {
  name: string;
  kind: string;
  depth: number;
  via: string;
  call_lines: number[];
}

interface HierarchyItem {
  name: string;
  kind: number;
  detail?: string;
  uri: string;
  selectionRange: { start: Position };
  data?: string;
}

const OUTGOING_CALLS_SINCE = 20, MOST_CALLS = 1000;

function ask<T extends object>(
  { path, compile_commands_dir, index_timeout }: Scope,
  question: (clangd: Clangd, places: Places, file?: string) => Promise<T & { note?: string }>,
): Promise<T & IndexState> {
  const target = findCTarget(path);
  return withClangd(treeOf(target, compile_commands_dir), async (clangd) => {
    const index_complete = await clangd.isIndexed(index_timeout);
    const answer = await question(
      clangd,
      await Places.load(),
      target.isFolder ? undefined : target.path,
    );
    const note = [
      !index_complete &&
      "Indexing has not finished, so results may be missing. Ask again, or raise index_timeout.",
      !clangd.tree.database &&
      `No compile_commands.json serves ${clangd.tree.root}, so flags were guessed.`,
      answer.note,
    ].filter(Boolean).join(" ");
    return { ...answer, index_complete, ...(note && { note }) };
  });
}

/** The project's symbols that match `query`. */
export function findSymbols(
  scope: Scope,
  query: string,
): Promise<{ all: Declared[] } & IndexState> {
  return ask(
    scope,
    async (clangd, places) => ({ all: await searchSymbols(clangd, places, query) }),
  );
}

/** What a C or C++ file declares. */
export function symbolsOfFile(
  path: string,
): Promise<{ name: string; kind: string; line: number }[]> {
  const target = findCTarget(path);
  return withClangd(
    treeOf(target),
    async (clangd) =>
      (await declaredIn(clangd, await Places.load(), target.path))
        .map((symbol) => ({ name: qualified(symbol), kind: symbol.kind, line: symbol.line })),
  );
}

/** Every mention of a symbol, its declarations included. */
export function findReferences(
  scope: Scope,
  symbol: string,
): Promise<{ all: (Place & { container: string; text: string })[] } & IndexState> {
  return ask(scope, async (clangd, places, file) => {
    const at = await pointAt(clangd, await resolveSymbol(clangd, places, file, symbol));
    const found = await clangd.ask<(Location & { containerName?: string })[] | null>(
      "textDocument/references",
      { ...at, context: { includeDeclaration: true } },
    );
    const all = (found ?? []).flatMap(({ uri, range: { start }, containerName }) => {
      const place = places.of(uri, start);
      return place
        ? [{ ...place, container: containerName ?? "", text: places.lineText(uri, start) }]
        : [];
    });
    return { all: all.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line) };
  });
}

/** Where a symbol is defined, or failing that where it is declared. */
async function definitionOf(
  clangd: Clangd,
  declared: Pick<Declared, "file" | "position">,
): Promise<Location> {
  const at = await pointAt(clangd, declared);
  // From a definition, "go to definition" jumps to the prototype, so ask about this place first.
  const [info] = await clangd.ask<{ definitionRange?: Location }[]>("textDocument/symbolInfo", at);
  const own = { uri: pathToFileURL(declared.file).href, range: { start: declared.position } };
  return info?.definitionRange ??
    (await clangd.ask<Location[] | null>("textDocument/definition", at))?.[0] ?? own;
}

/** Who calls a function, or whom it calls, breadth first. Each function is followed once. */
export function findCalls(
  scope: Scope,
  symbol: string,
  direction: "incoming" | "outgoing",
  mostDepth: number,
): Promise<{ calls: CallEdge[] } & IndexState> {
  return ask(scope, async (clangd, places, file) => {
    if (direction === "outgoing") {
      requireVersion(clangd.program, "clangd", OUTGOING_CALLS_SINCE, "Finding outgoing calls");
    }
    const declared = await resolveSymbol(clangd, places, file, symbol);
    const at = await pointAt(clangd, declared);
    const [start] =
      await clangd.ask<HierarchyItem[] | null>("textDocument/prepareCallHierarchy", at) ?? [];
    if (!start) throw refusals.notAFunction(symbol);
    // clangd gives the lines of calls only in the item's own file, which may be that of a prototype.
    if (direction === "outgoing") start.uri = (await definitionOf(clangd, declared)).uri;

    const nameOf = (item: HierarchyItem): string =>
      item.detail?.endsWith(item.name) ? item.detail : item.name;
    const calls: CallEdge[] = [], seen = new Set([start.data]);
    const queue = [{ item: start, depth: 1 }];
    for (const { item, depth } of queue) {
      if (calls.length >= MOST_CALLS) {
        return { calls, note: `Stopped at depth ${depth}, after ${calls.length} calls.` };
      }
      const edges = await clangd.ask<
        { from?: HierarchyItem; to?: HierarchyItem; fromRanges: Location["range"][] }[] | null
      >(
        `callHierarchy/${direction}Calls`,
        { item },
      );
      for (const { from, to, fromRanges } of edges ?? []) {
        const other = (from ?? to)!;
        const place = places.of(other.uri, other.selectionRange.start);
        const lines = fromRanges.flatMap(({ start }) =>
          places.of((from ?? item).uri, start)?.line ?? []
        );
        if (!place || (fromRanges.length && !lines.length)) continue;
        const call_lines = [...new Set(lines)].sort((a, b) => a - b);
        calls.push({
          name: nameOf(other),
          kind: kindName(other.kind),
          ...place,
          depth,
          via: nameOf(item),
          call_lines,
        });
        if (depth < mostDepth && !seen.has(other.data)) {
          queue.push({ item: other, depth: depth + 1 });
        }
        seen.add(other.data);
      }
    }
    return { calls };
  });
}

/** A symbol's definition, or failing that its declaration, and what clangd says of it. */
export function describeSymbol(
  scope: Scope,
  symbol: string,
): Promise<{ definition: Place | null; hover: string } & IndexState> {
  return ask(scope, async (clangd, places, file) => {
    const declared = await resolveSymbol(clangd, places, file, symbol);
    const at = await pointAt(clangd, declared);
    const hover = await clangd.ask<{ contents: { value: string } } | null>(
      "textDocument/hover",
      at,
    );
    const { uri, range } = await definitionOf(clangd, declared);
    return { definition: places.of(uri, range.start) ?? null, hover: hover?.contents.value ?? "" };
  });
}
