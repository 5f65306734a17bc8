// The text of `why`, where tests have failed.
import { constants } from "node:os";
import { clip, plural } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import type { Call } from "../../trace/index/call.ts";
import { countOutcomes } from "../../trace/index/tests.ts";
import type { Trace } from "../../trace/index/trace.ts";
import type { Cause } from "../../trace/query/suspects/causes.ts";
import type { Inquiry } from "../../trace/query/suspects/inquiry.ts";
import type { Suspect } from "../../trace/query/suspects/rank.ts";
import { CallPrinter, endingOf } from "../call_text.ts";
import { Fit } from "../fit.ts";
import { LEGEND } from "../show/listing.ts";
import { FailedTest } from "./failed_test.ts";
import { claimsOf } from "./source_claims.ts";
import { SuspectText } from "./suspect_text.ts";

/** Suspects are listed until they hold this share of the suspicion. */
const LISTED_SHARE = 0.95, LEAST_LISTED = 3, MOST_LISTED = 5;
/** Below this likelihood for the first suspect, the evidence is called weak. */
const WEAK = 0.15;

/** What `why` has to say besides the trace's own evidence. */
export interface Surround {
  /** Paragraphs that come straight after the counts. */
  lead: string[];
  /** The last lines. */
  footer: string[];
  budget: number;
  /** The text of a traced file; empty if it is not at hand. */
  textOf(file: string): string;
}

/** A shell tells of a child that a signal killed by the status 128 plus its number. */
function signalOf(ending: string): string {
  const status = Number(/status (\d+)$/.exec(ending)?.[1]);
  const name = Object.entries(constants.signals).find(([, number]) => status === 128 + number)?.[0];
  return name ? `, as after ${name}` : "";
}

/** `2 of 1178 tests failed.` */
export function showCounts(trace: Trace, { tests, survey }: Inquiry): string {
  const { passed, failed, skipped, unfinished } = countOutcomes(tests);
  const ending = endingOf(trace, survey), all = plural(passed + failed + unfinished, "test");
  const outcome = !tests.length
    ? "No test was found"
    : failed || unfinished
    ? `${failed} of ${all} failed${unfinished ? `, and ${unfinished} did not finish` : ""}`
    : `All ${all} passed`;
  const isExplained = tests.length && !unfinished && !!failed === ending?.failed;
  return `${outcome}${skipped ? ` (${skipped} skipped)` : ""}.` +
    (isExplained || !ending ? "" : ` The command ${ending.status}${signalOf(ending.status)}.`);
}

function leading(suspects: Suspect[], share: number, most: number): Suspect[] {
  let sum = 0;
  return suspects.slice(0, most).filter(({ likelihood }) =>
    (sum += likelihood) - likelihood < share
  );
}

/** A call of the function in a test that passed, as like the failing one as can be found. */
async function passingCall(trace: Trace, { example }: Suspect): Promise<Call | undefined> {
  if (!example) return undefined;
  const failing = example.moment.call, { args, kwargs } = trace.entryOf(failing);
  let best: Call | undefined, bestLikeness = -1;
  if (!args && !kwargs) return undefined;
  await trace.eachCall(trace.span(), (call) => {
    const test = call.definition === failing.definition ? trace.testOf(call) : undefined;
    if (test?.outcome !== "passed" || test.subtests.length) return;
    const other = trace.entryOf(call);
    let likeness = 0;
    while (likeness < args.length && args[likeness] === other.args[likeness]) likeness++;
    const isSame = other.args === args && other.kwargs === kwargs;
    if (!isSame && likeness > bestLikeness) [best, bestLikeness] = [call.copy(), likeness];
  });
  return best;
}

/** What is told of one cause. */
export async function partsOf(
  printer: CallPrinter,
  cause: Cause,
): Promise<{ test: FailedTest; suspects: SuspectText[]; cause: Cause }> {
  const [first] = cause.suspects, passing = first && await passingCall(printer.trace, first);
  const history = first?.example?.history ??
    cause.histories.find(({ test }) => cause.failing.includes(test)) ??
    { test: cause.failing[0], moments: [], failures: [] };
  const alike = cause.failing.filter((test) => test !== history.test).map(({ first }) => first);
  const listed = Math.max(LEAST_LISTED, leading(cause.suspects, LISTED_SHARE, MOST_LISTED).length);
  const suspects = cause.suspects.slice(0, listed)
    .map((suspect, at) => new SuspectText(printer, suspect, at + 1, at ? undefined : passing));
  printer.relate(suspects.flatMap(({ suspect }) => suspect.example?.moment.call ?? []));
  return { test: new FailedTest(printer, history, alike), suspects, cause };
}

/** The line above a cause's suspects. */
export function suspectsHeading({ suspects, passed, failing }: Cause): string {
  if (!suspects.length) return "No suspect: it ran no recorded function outside the tests.";
  const why = passed ? "no function stands out" : "no passing test to compare with";
  const doubt = suspects[0].likelihood < WEAK ? ` The evidence is weak: ${why}.` : "";
  return `SUSPECTS${failing[0].first.number ? ", with the tests that ran each" : ""}.${doubt}`;
}

/** The failed tests, the suspects and their source, in at most `budget` characters. */
export async function explainFailures(
  trace: Trace,
  inquiry: Inquiry,
  causes: Cause[],
  { lead, footer, budget, textOf }: Surround,
): Promise<string> {
  const printer = new CallPrinter(trace);
  const parts = await Promise.all(causes.map((cause) => partsOf(printer, cause)));
  const untold = inquiry.failing.length - causes.flatMap(({ failing }) => failing).length;
  const [main] = parts, [first] = main.suspects;
  const file = first && trace.definitionOf(first.suspect).file;
  const used = file ? first.definitions(textOf(file)) : [];
  const start: Record<string, number> = { width: 24, causes: 1, used: 0 };
  parts.forEach(({ suspects }, at) => {
    for (const name of ["message", "test", "listed", ...suspects.keys()]) {
      start[`${at} ${name}`] = 0;
    }
  });

  const fit = new Fit(budget, start, ({ width, causes: told, ...amounts }) => {
    const shown = main.suspects.filter((_, rank) => amounts[`0 ${rank}`])
      .map(({ suspect }) => trace.definitionOf(suspect)).filter((each) => each.file === file);
    const referred = used.slice(0, amounts.used)
      .flatMap(({ line, text }) => shown.some((each) => each.line === line) ? [] : text);
    const paragraphs = parts.slice(0, told).flatMap(({ test, suspects, cause }, at) => [
      test.render(amounts[`${at} message`], amounts[`${at} test`], width),
      [
        suspectsHeading(cause),
        ...suspects.slice(0, amounts[`${at} listed`]).map((each) => each.heading()),
      ],
      ...suspects.map((each, rank) => {
        const own = each.suspect.example?.history;
        const other = own && own !== test.history ? own.test.first.name.replace(/^\S+::/, "") : "";
        return [
          ...each.body(amounts[`${at} ${rank}`], width, printable(clip(other, 80))),
          ...each === first && referred.length ? ["It refers to:", ...referred] : [],
        ];
      }),
    ]);
    const left = untold + causes.slice(told).flatMap(({ failing }) => failing).length;
    const hasSource = Object.entries(amounts).some(([name, lines]) => /\d$/.test(name) && lines);
    return [
      [showCounts(trace, inquiry)],
      ...lead.map((paragraph) => [paragraph]),
      ...paragraphs,
      [
        ...(left ? [`${plural(left, "more test")} failed otherwise: name one as test.`] : []),
        ...(hasSource ? [`! most suspect, ${LEGEND}`] : []),
        ...footer,
      ],
    ].filter((lines) => lines.length).map((lines) => lines.join("\n")).join("\n\n");
  });

  // First what no cause can do without, then the likeliest suspects' paths, then the rest.
  parts.forEach(({ test, suspects }, at) => {
    if (!fit.reach("causes", at + 1)) return;
    fit.raise(`${at} message`, Math.min(test.message.length, at ? 4 : 8), budget / 8);
    fit.raise(`${at} listed`, Math.min(suspects.length, at ? 3 : MOST_LISTED), fit.room / 2);
    fit.raise(`${at} test`, Math.min(test.listing?.path ?? 0, at ? 3 : 8), budget / 10);
  });
  fit.reach("width", 48);
  const sources = parts.slice(0, fit.amounts.causes).flatMap(({ suspects }, at) =>
    claimsOf(at ? suspects.slice(0, 1) : suspects, at ? budget / 2 : budget)
      .map((claim, rank) => ({ ...claim, name: `${at} ${rank}` }))
  );
  const asked = sources.reduce((sum, { characters }) => sum + characters, 0);
  const scale = Math.min(1, 1.5 * fit.room / asked);
  for (const { name, least, most, characters, assured } of sources) {
    const limit = budget - fit.room + Math.min(fit.room, characters * scale);
    if (assured) fit.raise(name, least, assured);
    else fit.reach(name, least, limit);
    if (fit.amounts[name]) fit.raise(name, most, limit - (budget - fit.room));
  }
  if (fit.amounts["0 0"]) fit.raise("used", used.length, budget / 25);
  fit.raise("0 message", Math.min(main.test.message.length, 14), budget / 16);
  fit.raise("width", 80, Math.min(fit.room, budget / 40));
  return fit.text();
}
