// What `run` adds inside a function. A local is out of scope where the function's own filter stands,
// so the code after its declaration gets a filter too, which costs nothing until something is thrown:
//
//   int n = F(); try { … } catch when (__o.Unwind("n", n as object)) { throw; }
import type { Capture } from "../../../instrument/capture.ts";
import type { Chosen, Edit, Source } from "../../../instrument/language.ts";
import { probeEdits } from "../../../instrument/probes.ts";
import { asciiLiteral } from "../../../instrument/text.ts";
import type { CSharpFacts } from "../project/facts.ts";
import { readingsOf } from "../syntax/locals.ts";
import type { CSharpSite } from "../syntax/locate.ts";
import type { TestRole } from "../syntax/test_methods.ts";

/** Stand round a watched expression, so that `verify` can tell an error in it. */
export const WATCH_START = "/*watch*/", WATCH_END = "/*watched*/";

const ROLE_LETTERS: Record<TestRole, string> = {
  "xunit test": "tx",
  "test": "t",
  "test that throws": "te",
  "fixture": "u",
};

function quoted(name: string): string {
  return asciiLiteral(name.replace(/^@/, ""));
}

/** The letters by which the runtime knows a function's probes. */
export function probeLetters(site: CSharpSite, { state, flow, watch }: Capture): string {
  const hasReceiver = state && site.receiver;
  return [
    state && "s",
    hasReceiver && "r",
    hasReceiver && site.kind === "constructor" && "c",
    flow === "lines" && site.statementLines?.length && "l",
    watch.length && "w",
    site.testRole && ROLE_LETTERS[site.testRole],
  ].filter(Boolean).join("");
}

/** What a call is handed besides its arguments and result, at its entry and at its exit. */
export function stateSteps({ site, capture }: Chosen<CSharpSite>): [string[], string[]] {
  if (!capture.state) return [[], []];
  const outputs = site.signature.outputs.filter(({ type }) => type.access === "ordinary");
  return [[
    ...site.receiver ? [".Self(this)"] : [],
    ...outputs.filter(({ isOut }) => isOut).map(({ name }) => `.Out(out ${name});`),
  ], [
    ...site.receiver === "struct" ? [".Self(this)"] : [],
    ...outputs.map(({ name }) => `.Left(${quoted(name)}, in ${name})`),
  ]];
}

/** The statement that evaluates the watches, if there are any. */
export function watchText({ watch }: Capture, call: string): string {
  const watches = watch.map((expression) => {
    const name = asciiLiteral(expression);
    return `try { ${call}.Watch(${name}, ${WATCH_START}(${expression}) as object${WATCH_END}); } ` +
      `catch (global::System.Exception ${call}w) { ${call}.WatchRaised(${name}, ${call}w); }`;
  });
  return watch.length ? `if (${call}.Watching()) { ${watches.join(" ")} ${call}.Watched(); } ` : "";
}

/** The probes of a function's statements, in the order that they take at equal offsets. */
export function flowEdits(
  { text, facts }: Source<CSharpFacts>,
  { site, capture }: Chosen<CSharpSite>,
  call: string,
): Edit[] {
  const { flow } = site;
  if (!flow || capture.flow === "none") return [];
  // Unless lines are asked for, no local is read on the evidence of names alone.
  const isCautious = capture.flow !== "lines" || /\bunsafe\b/.test(text);
  const readings = readingsOf(flow.locals, facts.declarations, isCautious);
  if (site.receiver) readings.set("this", "sure");
  const read = (name: string): string => {
    const reading = readings.get(name);
    if (reading === "span") return `.Cells(${quoted(name)}, ${name})`;
    if (reading === "reference") return `.Reference(${quoted(name)}, in ${name})`;
    return reading ? `.Local(${quoted(name)}, ${name} as object)` : "";
  };
  const guards = flow.guards.flatMap(({ locals, ...range }) => {
    const filter = locals.filter((name) => /sure|likely/.test(readings.get(name) ?? ""))
      .map((name) => `${call}.Unwind(${quoted(name)}, ${name} as object)`).join(" || ");
    return filter ? { ...range, filter } : [];
  });
  return [
    ...flow.cleanups.map(({ startIndex }, at) => ({
      at: startIndex + 1,
      text: `var ${call}l${at} = ${call}.Line;`,
    })),
    ...guards.map(({ start }) => ({ at: start, text: "try {" })),
    ...probeEdits(flow.block, capture, {
      step: (line) => `${call}.At(${line});`,
      branch: (line, taken) => `${call}.Went(${line}, ${taken});`,
      values: (locals) => locals.map(read).join("").replace(/.+/, `${call}.Steps?$&;`),
    }),
    ...flow.thrown.flatMap(({ parent, endIndex }) => [
      {
        at: parent!.startIndex + "throw".length,
        text: ` ${call}.At(${parent!.startPosition.row + 1}) ?? (`,
      },
      { at: endIndex, text: ")" },
    ]),
    ...guards.map(({ end, filter }) => ({ at: end, text: `} catch when (${filter}) { throw; }` }))
      .reverse(),
    ...flow.cleanups.map(({ endIndex }, at) => ({
      at: endIndex - 1,
      text: `${call}.Line = ${call}l${at};`,
    })),
  ];
}
