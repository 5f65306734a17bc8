// Under `run` a function keeps its call in a variable, for the probes between its statements:
//
//   __c := __o.Enter("ref|add|3|a,b|sum.go…", a, b); defer __c.Leave(&__r0); __c.At(1); return a + b
import type { Chosen, Edit, Source } from "../../../instrument/language.ts";
import { probeEdits } from "../../../instrument/probes.ts";
import type { GoSite } from "../syntax/locate.ts";
import { allStatements } from "../syntax/statements.ts";

/** The names by which a function's values are reached. */
export interface Names {
  inputs: string[];
  results: string[];
  receiver?: string;
}

const LOGS = /^[\w.()]+\.(Log|Logf)\(/, EXITS = /^log\.Fatal(f|ln)?\(/;
const COUNTS_ALLOCATIONS = /\b(AllocsPerRun|ReadMemStats|AllocsPerOp)\b/;

/** What opens each watch in a wrapped text. */
export const WATCH_OPENING = "func() interface{} { return (";

function seesTests({ label, text }: Source): boolean {
  return label.endsWith("_test.go") || text.includes('"testing"');
}

/** An iterator's `yield` is swapped for one that reports what it is given. */
function yieldProbe({ yields }: GoSite): string {
  if (!yields?.length) return "";
  const names = yields.map((_, at) => `__y${at}`).join(", ");
  const params = yields.map((type, at) => `__y${at} ${type}`).join(", ");
  return `if __y := yield; __y != nil { yield = func(${params}) bool { __c.Yield(${names}); return __y(${names}) } };`;
}

/** The statements that open a function. `about` is what a function wrapped in place tells of itself. */
export function entryText(
  { site, capture }: Chosen<GoSite>,
  source: Source,
  about: string,
  { inputs, results, receiver }: Names,
  to: string,
): string {
  const flags = Object.entries({
    s: capture.state,
    f: capture.flow !== "none",
    l: capture.flow === "lines",
    t: seesTests(source),
    a: COUNTS_ALLOCATIONS.test(source.text.slice(...site.scope)),
  }).flatMap(([flag, isOn]) => isOn ? flag : []).join("");
  const self = receiver ? site.receiver!.name ?? "self" : "";
  const described = [about, flags, site.lastLine! - site.line + 1, self, ...capture.watch];
  const watches = capture.watch.map((expression) => `${WATCH_OPENING}${expression}) }`);
  const values = [JSON.stringify(described.join("\0")), ...inputs, receiver ?? [], ...watches];
  const { output } = site;
  const example = output &&
    [site.name, source.label, site.line, output.text].map((each) => JSON.stringify(each));
  return (example ? `defer ${to}Example(${example}, ${Number(output.isUnordered)} == 1)();` : "") +
    `__c := ${to}Enter(${values.flat().join(", ")});` +
    `defer __c.Leave(${results.map((name) => `&${name}`).join(", ")});` +
    (capture.state ? yieldProbe(site) : "");
}

/** The probes between a function's statements. */
export function flowEdits({ site, capture }: Chosen<GoSite>, source: Source, to: string): Edit[] {
  if (!site.body || capture.flow === "none") return [];
  const isTest = seesTests(source), hasLines = capture.flow === "lines";
  const edits = probeEdits(site.body, capture, {
    step: (line) =>
      `${isTest ? "__c.Check();" : ""}__c.${hasLines ? "Step" : "At"}(${line - site.line});`,
    branch: (line, taken) =>
      `__c.${hasLines ? "Step" : ""}${taken ? "Yes" : "No"}(${line - site.line});`,
    values: (locals) => `__c.Set("${locals}", ${locals.map((name) => `&${name}`).join(", ")});`,
    separator: ";",
  });
  const logs: Edit[] = [];
  for (const { start, end, kind } of allStatements(site.body)) {
    const code = kind === "simple" && start ? source.text.slice(start, end) : "";
    if (isTest && LOGS.test(code)) logs.push({ at: end, text: ";__c.Logged();" });
    if (EXITS.test(code)) edits.push({ at: start!, text: `${to}Flush();` });
  }
  return [...logs, ...edits];
}
