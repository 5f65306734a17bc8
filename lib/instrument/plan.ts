import type { Node } from "web-tree-sitter";
import { readTree } from "../../grammars/load.ts";
import { CALLS, type Capture, hasProbes, MINIMAL } from "./capture.ts";
import type { Chosen, Edit, Language, Marks, Site, Source } from "./language.ts";
import { lineFinder, shortHash } from "./text.ts";

/** Where a wrapped function's entry edit stood, as an offset of the plain text. */
export interface Entry {
  at: number;
  capture: Capture;
}

/** A source with our edits taken out. */
export interface PlainSource extends Source {
  entries: Entry[];
}

/** A function of a source and what became of it. It holds no syntax node, so it can be kept. */
export interface FunctionState extends Site {
  /** How it was wrapped before. */
  before?: Capture;
  /** How it is wrapped now. */
  capture?: Capture;
  /** Why it records no more than arguments and outcomes, though more was asked. */
  unprobed?: string;
  lastLine: number;
  /** It was asked for, whether or not it could be wrapped. */
  wanted: boolean;
  ref: string;
}

/** Why functions did not build, by their `ref`. */
export interface Setbacks {
  /** These get no probes. */
  unprobed: Map<string, string>;
  /** These are left as they are. */
  leftOut: Map<string, string>;
}

/** The edits that wrap a source. */
export interface Plan {
  functions: FunctionState[];
  edits: Edit[];
  /** The first line that the grammar could not parse. */
  errorLine?: number;
}

function firstErrorLine(root: Node): number | undefined {
  if (!root.hasError) return undefined;
  let node = root;
  for (let next; (next = node.children.find((child) => child?.hasError || child?.isMissing));) {
    node = next;
  }
  return node.startPosition.row + 1;
}

/** Which site each entry belongs to: the narrowest whose scope holds it. */
function ownersOf(entries: Entry[], sites: Site[]): Map<Site, Capture> {
  const owners = new Map<Site, Capture>();
  const waiting = sites.toSorted((a, b) => b.scope[0] - a.scope[0] || a.scope[1] - b.scope[1]);
  const begun: Site[] = [];
  for (const { at, capture } of entries) {
    while (waiting.length && waiting.at(-1)!.scope[0] <= at) begun.push(waiting.pop()!);
    while (begun.length && begun.at(-1)!.scope[1] < at) begun.pop();
    if (begun.length) owners.set(begun.at(-1)!, capture);
  }
  return owners;
}

/** Finds the functions of `plain` and plans edits for those already wrapped or newly selected. */
export function planEdits(
  language: Language,
  plain: PlainSource,
  setbacks?: Setbacks,
): Promise<Plan> {
  return readTree(language.grammar(plain), language.textToParse?.(plain) ?? plain.text, (root) => {
    const parsed = { ...plain, tree: root };
    const sites = language.locate(parsed)
      .filter(({ isAnonymous }) => plain.plan.disposable || !isAnonymous);
    const lineOf = lineFinder(plain.text);
    const owners = ownersOf(plain.entries, sites);
    const origin = plain.label || shortHash(plain.text, 8);
    const chosen: Chosen[] = [];
    const functions = sites.map((site): FunctionState => {
      const { name, kind, line, params, scope, statementLines, whyNoLines, isAnonymous } = site;
      const before = owners.get(site);
      const wanted = plain.plan.captureOf(site, plain.label) ?? before;
      // Probes leave the reference alone, so that two runs with different ones can be compared.
      const extent = wanted && (wanted.values ? "full" : "minimal");
      const place = site.isAnonymous ? `${line}:${scope[0]}` : line;
      const ref = shortHash(`${origin}\n${name}\n${place}\n${params}\n${extent}`, 8);
      const skip = site.skip ?? setbacks?.leftOut.get(ref);
      const unprobed = wanted && hasProbes(wanted) ? setbacks?.unprobed.get(ref) : undefined;
      const capture = skip ? undefined : unprobed ? wanted!.values ? CALLS : MINIMAL : wanted;
      if (capture) chosen.push({ site, capture, ref });
      const lastLine = site.lastLine ?? lineOf(Math.max(scope[0], scope[1] - 1));
      const about = { name, kind, line, lastLine, params, scope, statementLines, isAnonymous };
      return { ...about, skip, whyNoLines, unprobed, before, capture, wanted: !!wanted, ref };
    });
    const isEdited = chosen.length > 0 || (language.editsEverySource && plain.plan.disposable);
    const edits = isEdited ? language.edits(parsed, chosen) : [];
    return { functions, edits, errorLine: firstErrorLine(parsed.tree) };
  });
}

/** The text with each edit in its mark. */
export function applyEdits(plain: string, edits: Edit[], marks: Marks): string {
  let text = "", copied = 0;
  for (const edit of edits.toSorted((a, b) => a.at - b.at)) {
    if (edit.at < copied) throw new Error(`two edits overlap at offset ${edit.at}`);
    text += plain.slice(copied, edit.at) + marks.enclose(edit, plain);
    copied = edit.at + (edit.remove ?? 0);
  }
  return text + plain.slice(copied);
}
