import type { Node } from "web-tree-sitter";
import { AS_IT_IS } from "../../../instrument/capture.ts";
import type { Chosen, Edit, ParsedSource } from "../../../instrument/language.ts";
import type { GoFacts } from "../project/facts.ts";
import { type Linkage, linkageOf } from "./linkage.ts";
import { entryText, flowEdits } from "./probes.ts";
import { type GoSite, locate, type Slot } from "../syntax/locate.ts";

// The body stays as it is. One deferred call sees the results as the caller gets them, or the panic:
//
//   func add(a, b int) int { return a + b }
//   func add(a, b int) (__r0 int) {defer __o.In("ref|add|3|a,b|sum.go", a, b).Out(&__r0); return a + b }

const HEADER = /^(comment|package_clause|import_declaration)$/;

/** Gives a name to each slot that lacks one. */
function nameSlots(slots: Slot[], stem: string, edits: Edit[]): string[] {
  return slots.map(({ name, at, blank }, index) => {
    if (name) return name;
    edits.push({ at, remove: Number(blank), text: `${stem}${index}${blank ? "" : " "}` });
    return `${stem}${index}`;
  });
}

function wrap(chosen: Chosen<GoSite>, source: ParsedSource, to: string): Edit[] {
  const { site, capture, ref } = chosen;
  const edits: Edit[] = [];
  let inputs: string[] = [], results: string[] = [];
  if (capture.values) {
    inputs = nameSlots(site.inputs, "__a", edits);
    results = nameSlots(site.results, "__r", edits);
    if (site.bareResultEnd) {
      edits.at(-1)!.text = "(__r0 ";
      edits.push({ at: site.bareResultEnd, text: ")" });
    }
  }
  const params = capture.values ? site.params : ["-", ...site.params];
  const about = [ref, site.name, site.line, params, source.label].join("|");
  if (source.plan.disposable) {
    const [receiver] = nameSlots(
      capture.state && site.receiver ? [site.receiver] : [],
      "__s",
      edits,
    );
    const text = entryText(chosen, source, about, { inputs, results, receiver }, to);
    return [...edits, { at: site.bodyAt, text, entry: capture }, ...flowEdits(chosen, source, to)];
  }
  const entry = `${to}In(${[JSON.stringify(about), ...inputs].join(", ")})`;
  const exit = `Out(${results.map((name) => `&${name}`).join(", ")})`;
  edits.push({ at: site.bodyAt, text: `defer ${entry}.${exit};`, entry: capture });
  // gofmt will spread a one-line body over several. An empty mark tells unwrap to join it again.
  const brace = site.scope[1] - 1, lineEnd = source.text.indexOf("\n", site.bodyAt);
  if (lineEnd < 0 || lineEnd > brace) {
    edits.push({ at: brace, text: "" });
  }
  return edits;
}

/** What writes the counts at the end of a function after which the process may exit. */
function flushAfter(site: GoSite, source: ParsedSource, to: string): Edit[] {
  if (!site.isPlainFunction || site.skip) return [];
  const isTest = source.label.endsWith("_test.go") &&
    /^(Test|Benchmark|Fuzz|Example)(?!\p{Ll})/u.test(site.name);
  if (!isTest && site.name !== "main") return [];
  // Under `run` the runtime follows tests by itself.
  if (source.plan.disposable) {
    const mayBeLast = /^(main$|TestMain$|Benchmark)/.test(site.name);
    return mayBeLast ? [{ at: site.bodyAt, text: `defer ${to}Flush();` }] : [];
  }
  const header = source.text.slice(site.scope[0], site.bodyAt);
  const handle = /\(\w+ \*testing\.[TBF]\)\s*\{$/.test(header) && site.inputs[0].name;
  return [{ at: site.bodyAt, text: handle ? `${to}Test(${handle});` : `defer ${to}Flush();` }];
}

/** `os.Exit` runs no deferred call, so the counts are written as its argument is passed. */
function flushBeforeExits({ text, tree }: ParsedSource, to: string): Edit[] {
  if (!text.includes('"os"')) return [];
  return [...text.matchAll(/(?<![\w.])os\.Exit\(/g)].flatMap((found) => {
    const open = found.index + found[0].length;
    const list = tree.descendantForIndex(open - 1, open)?.parent;
    if (list?.type !== "argument_list" || list.startIndex !== open - 1) return [];
    if (list.namedChildCount !== 1 || list.hasError) return [];
    return [{ at: open, text: `${to}Exit(` }, { at: list.firstNamedChild!.endIndex, text: ")" }];
  });
}

function link({ tree, text }: ParsedSource, { imports, appendix }: Linkage): Edit[] {
  let last: Node | undefined;
  for (
    let node = tree.firstNamedChild;
    node && HEADER.test(node.type);
    node = node.nextNamedSibling
  ) {
    if (node.type !== "comment") last = node;
  }
  // A snippet may be a few declarations, with nowhere to put an import.
  if (!last) return [];
  const edits = [{ at: last.endIndex, text: imports.map((spec) => `; import ${spec}`).join("") }];
  return appendix ? [...edits, { at: text.length, text: appendix }] : edits;
}

/** The edits that wrap the chosen functions of a file. */
export function edits(source: ParsedSource<GoFacts>, chosen: Chosen<GoSite>[]): Edit[] {
  const linkage = linkageOf(source), to = linkage.prefix;
  const mayEnd = source.label.endsWith("_test.go") || /\bfunc main\(/.test(source.text);
  return [
    ...link(source, linkage),
    ...(mayEnd ? locate({ ...source, plan: AS_IT_IS }) : []).flatMap((site) =>
      flushAfter(site, source, to)
    ),
    ...chosen.flatMap((one) => wrap(one, source, to)),
    ...flushBeforeExits(source, to),
  ];
}
