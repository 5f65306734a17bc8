// Finds symbols by name, since callers never give a position.
import { fileURLToPath } from "node:url";
import { namesFunction, nearNames } from "../instrument/names.ts";
import { refusals } from "../refusal.ts";
import { isWithin } from "../system/files.ts";
import type { Clangd } from "./clangd.ts";
import { kindName, type Location, type Place, type Places, type Position } from "./places.ts";
import { readByteText } from "./source_text.ts";

/** A declaration or a definition. */
export interface Declared extends Place {
  name: string;
  container: string;
  kind: string;
  /** A function's type, where clangd gave it. */
  signature?: string;
  position: Position;
}

interface DocumentSymbol {
  name: string;
  detail?: string;
  kind: number;
  selectionRange: { start: Position };
  children?: DocumentSymbol[];
}

interface WorkspaceSymbol {
  name: string;
  containerName: string;
  kind: number;
  location: Location;
}

/** The name with its namespaces and classes. */
export function qualified({ container, name }: Pick<Declared, "container" | "name">): string {
  return container ? `${container}::${name}` : name;
}

/** What a file declares, in order. */
export async function declaredIn(
  clangd: Clangd,
  places: Places,
  file: string,
): Promise<Declared[]> {
  const document = await clangd.document(file);
  const flatten = (symbols: DocumentSymbol[], container: string): Declared[] =>
    symbols.flatMap(({ name, detail, kind, selectionRange: { start }, children = [] }) => {
      const place = places.of(document.textDocument.uri, start);
      if (!place) return [];
      // clangd groups what a macro declares under the macro.
      const isScope = kindName(kind) !== "null" && !name.startsWith("(anonymous");
      const own = {
        ...place,
        name,
        container,
        kind: kindName(kind),
        signature: detail,
        position: start,
      };
      const inside = flatten(children, isScope ? qualified(own) : container);
      return isScope ? [own, ...inside] : inside;
    });
  return flatten(await clangd.ask("textDocument/documentSymbol", document) ?? [], "");
}

/** The project's symbols that match a query, the best first. */
export async function searchSymbols(
  clangd: Clangd,
  places: Places,
  query: string,
): Promise<Declared[]> {
  const found = await clangd.ask<WorkspaceSymbol[] | null>("workspace/symbol", { query }) ?? [];
  const { root, files } = clangd.tree, own = new Set(files);
  return found.flatMap(({ name, containerName, kind, location: { uri, range: { start } } }) => {
    const file = fileURLToPath(uri);
    const place = (own.has(file) || isWithin(file, root)) && places.of(uri, start);
    return place
      ? [{ ...place, name, container: containerName, kind: kindName(kind), position: start }]
      : [];
  });
}

/** The parameter of a request about the symbol at a place. */
export async function pointAt(
  clangd: Clangd,
  { file, position }: Pick<Declared, "file" | "position">,
): Promise<object> {
  return { ...await clangd.document(file), position };
}

/** One declaration for each symbol, with its signature. A prototype and its definition are one. */
async function distinct(clangd: Clangd, places: Places, found: Declared[]): Promise<Declared[]> {
  const symbols = new Map<string, Declared>();
  for (const each of found) {
    const [info] = await clangd.ask<{ usr: string }[]>(
      "textDocument/symbolInfo",
      await pointAt(clangd, each),
    );
    const signature = each.signature ?? (await declaredIn(clangd, places, each.file))
      .find(({ line, name }) => line === each.line && name.endsWith(each.name))?.signature;
    symbols.set(info?.usr ?? `${each.file}:${each.line}`, { ...each, signature });
  }
  return [...symbols.values()];
}

/** `add(int, int)`, and with a qualifier `at(int) const`. */
function spelled(symbol: Declared): string {
  return qualified(symbol) + (/\(.*/.exec(symbol.signature ?? "")?.[0] ?? "");
}

/** A symbol from outside the project, such as `printf`, is found where the file mentions it. */
async function mentionedIn(
  clangd: Clangd,
  file: string,
  name: string,
): Promise<Pick<Declared, "file" | "position"> | undefined> {
  const word = name.split("::").at(-1)!;
  for (const [line, text] of readByteText(file).split("\n").entries()) {
    for (const { 0: found, index: character } of text.matchAll(/\w+/g)) {
      if (found !== word) continue;
      const mention = { file, position: { line, character } };
      const infos = await clangd.ask<{ name: string; containerName: string | null }[]>(
        "textDocument/symbolInfo",
        await pointAt(clangd, mention),
      );
      if (infos.some((info) => namesFunction(name, (info.containerName ?? "") + info.name))) {
        return mention;
      }
    }
  }
}

/** The one symbol that `asked` names: in `file` if it is declared there, else anywhere in the tree. */
export async function resolveSymbol(
  clangd: Clangd,
  places: Places,
  file: string | undefined,
  asked: string,
): Promise<Pick<Declared, "file" | "position">> {
  const [, name, parameters] = /^(.*?operator\s*\(\)|[^(]*)(\(.*)?$/s.exec(asked.trim())!;
  const bare = name.replace(/^::/, "").trim();
  const squeezed = (text: string): string => text.replace(/\s/g, "");
  const matching = async (all: Declared[]): Promise<Declared[]> => {
    const named = all.filter((each) =>
      name.startsWith("::") ? qualified(each) === bare : namesFunction(bare, qualified(each))
    );
    // A class's name means the class, not its constructors.
    const classes = parameters
      ? []
      : named.filter(({ kind }) => kind === "class" || kind === "struct");
    const symbols = await distinct(clangd, places, (classes.length ? classes : named).slice(0, 20));
    return symbols.filter((each) =>
      !parameters || squeezed(spelled(each)).endsWith(squeezed(parameters))
    );
  };
  const local = file ? await declaredIn(clangd, places, file) : [];
  let found = await matching(local);
  const global = found.length
    ? []
    : await searchSymbols(clangd, places, bare.split(/::|\./).at(-1)!);
  if (!found.length) found = await matching(global);
  if (found.length === 1) return found[0];
  if (found.length) {
    const candidates = found.map((each) => `${spelled(each)} at ${each.file}:${each.line}`);
    throw refusals.ambiguousSymbol(asked, candidates);
  }
  const mention = file && !parameters && await mentionedIn(clangd, file, bare);
  if (mention) return mention;
  const near = nearNames(
    bare,
    [...local, ...global].map(spelled).map((each) => each.replace(/\(.*/, "")),
  );
  throw refusals.noSuchSymbol(asked, file ?? clangd.tree.root, near);
}
