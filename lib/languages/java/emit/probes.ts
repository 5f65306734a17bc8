// What `run` adds inside a function. A local is out of scope where the function's own catch stands,
// so the code after its declaration gets a catch too, which costs nothing until something is thrown:
//
//   int n = f(); try { … } catch (Throwable $x_1) { $o.unwind($x_1, "n", n); throw $x_1; }
import type { Node } from "web-tree-sitter";
import type { Chosen, Edit } from "../../../instrument/language.ts";
import { probeEdits, type ProbeSpelling } from "../../../instrument/probes.ts";
import { asciiLiteral } from "../../../instrument/text.ts";
import { wayToKeep } from "../syntax/lambdas.ts";
import type { JavaSite } from "../syntax/locate.ts";

/** The variables of one wrapped function. */
export interface Names {
  call: string;
  result: string;
  thrown: string;
}

/** Stand round a watched expression, so that `verify` can tell an error in it. */
export const WATCH_START = "/*watch*/", WATCH_END = "/*watched*/";

/** Names in a source may be spelled with Unicode escapes, which the trace shows as characters. */
export function unescaped(names: string): string {
  return names.replace(/\\u+(\w{4})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

function pairs(locals: string[]): string {
  return locals.map((name) => `${asciiLiteral(unescaped(name))}, ${name}`).join(", ");
}

/** The statement that evaluates the watches, if there are any. */
export function watchText(expressions: string[], { call, thrown }: Names): string {
  const watches = expressions.map((expression) => {
    const watch = `${call}.watch(${asciiLiteral(expression)}`;
    return `try { ${watch}, ${WATCH_START}(${expression})${WATCH_END}, null); } ` +
      `catch (java.lang.Throwable ${thrown}) { ${watch}, null, ${thrown}); }`;
  });
  return watches.length
    ? ` if (${call}.watching()) { ${watches.join(" ")} ${call}.watched(); }`
    : "";
}

function passedThrough(result: Node, call: string): Edit[] {
  return [{ at: result.startIndex, text: ` ${call}.keep(` }, { at: result.endIndex, text: ")" }];
}

/** The edits that keep a lambda's results; nothing if it has none. */
export function keptResults({ site, capture }: Chosen<JavaSite>, call: string): Edit[] | undefined {
  const { body, returns, params, givesValue } = site;
  if (givesValue) {
    const way = wayToKeep(body, params);
    const text = `${way === "again" ? `${call}.keep(${body.text});` : ""} return `;
    return [{ at: body.startIndex, text }, ...(way === "through" ? passedThrough(body, call) : [])];
  }
  const resultOf = (statement: Node): Node =>
    statement.namedChildren.find(({ isExtra }) => !isExtra)!;
  if (!returns.some(resultOf)) return undefined;
  return returns.filter(resultOf).flatMap((statement) => {
    const result = resultOf(statement), way = wayToKeep(result, params);
    if (way !== "again") return way ? passedThrough(result, call) : [];
    // Probes have put braces round a bare statement.
    return site.flow && capture.flow !== "none"
      ? [{ at: statement.startIndex, text: `${call}.keep(${result.text});` }]
      : [];
  });
}

/** The probes of a function's statements, in the order that they take at equal offsets. */
export function flowEdits({ site, capture }: Chosen<JavaSite>, names: Names): Edit[] {
  const { flow } = site, { call, result, thrown } = names;
  if (!flow || capture.flow === "none") return [];
  const spelling: ProbeSpelling = {
    step: (line) => `${call}.at(${line});`,
    branch: (line, taken) => `${call}.went(${line}, ${taken});`,
    values: (locals) => `${call}.locals(${pairs(locals)});`,
  };
  const [body, ...arms] = flow.blocks;
  // The kit probes the statements of a body, and an arm may first need braces.
  const armProbes = arms.flatMap((arm) => [
    ...(arm.isBare ? [{ at: arm.start, text: "{" }] : []),
    ...probeEdits(arm, capture, spelling),
    ...(arm.isBare ? [{ at: arm.end, text: "}" }] : []),
  ]);
  return [
    ...flow.cleanups.map(({ start }, at) => ({
      at: start,
      text: `int ${result}_${at} = ${call}.line();`,
    })),
    ...probeEdits(body, capture, spelling),
    ...armProbes,
    ...flow.yields.flatMap(({ start, end, line }) => [
      { at: start, text: `{${spelling.step(line)} yield ` },
      { at: end, text: "}" },
    ]),
    ...flow.guards.map(({ start }) => ({ at: start, text: "try {" })),
    ...flow.guards.map(({ end, locals, isBare }, at) => ({
      at: end,
      text: `${isBare ? ";" : ""}} catch (java.lang.Throwable ${thrown}_${at}) ` +
        `{ ${call}.unwind(${thrown}_${at}, ${pairs(locals)}); throw ${thrown}_${at}; }`,
    })).reverse(),
    ...flow.cleanups.map(({ end }, at) => ({ at: end, text: `${call}.resume(${result}_${at});` })),
  ];
}
