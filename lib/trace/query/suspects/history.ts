// The calls of a failing test, each with its distance from the assertion that failed.
import type { Call } from "../../index/call.ts";
import {
  callsHolding,
  type FunctionSource,
  sourceOf,
  stateOf,
  stepsOf,
} from "../../index/details.ts";
import { withParents } from "../../index/tests.ts";
import { type Failure, findFailures } from "../../index/failures.ts";
import { type Trace, withinTests } from "../../index/trace.ts";
import { linesBearingOn } from "./assertion.ts";
import type { Failing } from "./inquiry.ts";
import { type BlockId, blocksOfSteps } from "./spectrum.ts";

/** Of a test with more, the latest are looked at. */
const MOST_CALLS = 30_000;
const ASIDE_DISTANCE = 3;
const REPORTS = /^\s*(\w+\.)?(Errorf?|Fatalf?|Logf?|[Ff]ail)\(/;
const DESCRIBES = /\b(__repr__|(to|go)?string|inspect\/2)$/i;

/** A call in a failing test. */
export interface Moment {
  call: Call;
  caller?: Moment;
  callees: Moment[];
  isTestCode: boolean;
  /** Absent for test code. */
  episode?: Episode;
  blocks: BlockId[];
}

/** What one statement of the test set off in the code under test. */
export interface Episode {
  /** The calling function and line. */
  site: string;
  line?: number;
  /** Where its first call began. */
  start: number;
  /** How many episodes lie between it and a failure that it led up to; else Infinity. */
  distance: number;
  /** In a test that loops over cases, which case it is. */
  round: number;
}

/** Where test code failed. */
export interface Assertion {
  moment: Moment;
  line: number;
  /** The lines that have to do with it. */
  bearing: Set<number>;
}

/** A failing test, call by call. */
export interface History {
  test: Failing;
  /** In order of entry. */
  moments: Moment[];
  atFailure?: Assertion;
  /** The name that says what it tests. */
  title?: string;
  /** Its exceptions and returned failures. */
  failures: Failure[];
}

function keepLatest(calls: Call[], call: Call, most: number): void {
  if (calls.push(call.copy()) === most * 2) calls.splice(0, most);
}

function momentsOf(trace: Trace, calls: Call[], testCode: boolean[]): Moment[] {
  const byKey = new Map<number, Moment>();
  for (const call of calls.sort((one, other) => one.entry - other.entry)) {
    const caller = byKey.get(call.parent), blocks = blocksOfSteps(stepsOf(trace, call).steps);
    const moment = { call, caller, callees: [], isTestCode: testCode[call.definition], blocks };
    caller?.callees.push(moment);
    byKey.set(call.key, moment);
  }
  return [...byKey.values()];
}

/** Whether a call only serves a failure's message: it describes a value unasked, or is in a report. */
function isForMessage(name: string, text: string): boolean {
  return REPORTS.test(text) ||
    (DESCRIBES.test(name) && !/repr|str|inspect|format/i.test(text));
}

/** Gives each call its episode. A callback of the test's stays in that of the call that got it. */
function episodesOf(trace: Trace, moments: Moment[]): Episode[] {
  const episodes: Episode[] = [];
  const sources = new Map<number, FunctionSource | undefined>();
  let lastStatement: string | undefined;
  for (const moment of moments) {
    const { call, caller, isTestCode } = moment;
    moment.episode = caller?.episode;
    if (moment.episode || isTestCode) continue;
    const { callLine: line, callStep } = stateOf(trace, call);
    if (caller && !sources.has(caller.call.definition)) {
      sources.set(caller.call.definition, sourceOf(trace, caller.call));
    }
    const text = caller && sources.get(caller.call.definition)?.lines.get(line!);
    if (caller && isForMessage(trace.definitionOf(call).name, text ?? "")) {
      moment.episode = { site: "", start: call.entry, distance: Infinity, round: -1 };
      caller.callees.splice(caller.callees.lastIndexOf(moment), 1);
      continue;
    }
    const site = `${caller?.call.definition} ${line ?? `call of ${call.definition}`}`;
    const statement = `${caller?.call.key} ${callStep ?? line ?? call.key}`;
    if (statement !== lastStatement) {
      episodes.push({ site, line, start: call.entry, distance: Infinity, round: -1 });
    }
    lastStatement = statement;
    moment.episode = episodes.at(-1);
  }
  return episodes;
}

/** When a statement comes up again, another case has begun. */
function numberRounds(episodes: Episode[]): void {
  let round = 0, sites = new Set<string>();
  for (const episode of episodes) {
    if (sites.has(episode.site)) [round, sites] = [round + 1, new Set()];
    sites.add(episode.site);
    episode.round = round;
  }
}

function episodesIn({ episode, callees }: Moment): Episode[] {
  return episode ? [episode] : [...new Set(callees.flatMap(episodesIn))];
}

function callAtFailure(trace: Trace, { closest }: Failing, moments: Moment[]): Moment | undefined {
  const { file, line, offset } = closest.failures[0] ?? {};
  const before = moments.filter(({ call, isTestCode }) => isTestCode && call.entry < offset);
  const holders = new Set(callsHolding(trace, before.map(({ call }) => call), file, line));
  return before.findLast(({ call }) => holders.has(call));
}

/** A helper that only asserts tells less than the line that called it. */
function outsideHelpers(trace: Trace, moment: Moment, line: number): Assertion {
  const { caller, call } = moment, { callLine } = stateOf(trace, call);
  const isHelper = caller?.isTestCode && !moment.episode && !episodesIn(moment).length;
  return isHelper && sourceOf(trace, caller.call)?.statements.has(callLine!)
    ? outsideHelpers(trace, caller, callLine!)
    : { moment, line, bearing: linesBearingOn(sourceOf(trace, call)!, line) };
}

/** Where a test is a whole process that goes on past its failure: the function of it that failed. */
function ownPart({ closest }: Failing, moments: Moment[], atFailure?: Moment): Moment | undefined {
  const isProcess = !closest.number || closest.start > moments[0]?.call.entry;
  let part = isProcess ? atFailure : undefined;
  while (part && !episodesIn(part).length) part = part.caller;
  return part;
}

/** The episodes just before an assertion that are about other variables than its own. */
function besideThePoint({ moment, bearing }: Assertion, offset: number): Episode[] {
  const own = moment.callees.filter((each) => each.call.entry < offset && episodesIn(each).length);
  const last = own.findLastIndex(({ episode }) => !episode?.line || bearing.has(episode.line));
  const isKnown = own[last]?.episode?.line !== undefined && !moment.episode;
  return isKnown ? own.slice(last + 1).map(({ episode }) => episode!) : [];
}

/** Walks back from the offset of each failure. */
function measure(episodes: Episode[], failures: number[]): void {
  const bySite = Map.groupBy(episodes, ({ site }) => site);
  for (const [later, offset] of failures.entries()) {
    const before = episodes.filter(({ start }) => start < offset);
    const seen = new Set<string>();
    let isEarlierCase = false;
    for (const episode of before.reverse()) {
      isEarlierCase ||= seen.has(episode.site);
      // What ran once, before the loop, set up every case.
      if (isEarlierCase && bySite.get(episode.site)!.length > 1) continue;
      episode.distance = Math.min(episode.distance, seen.size + Math.min(later, 2));
      seen.add(episode.site);
    }
  }
}

/** The histories of failing tests. One without a recorded call has no moments. */
export async function historiesOf(
  trace: Trace,
  failing: Failing[],
  testCode: boolean[],
): Promise<History[]> {
  const lists = new Map<number, [calls: Call[], lastFailure: number][]>();
  const calls = failing.map(({ closest }) => {
    const list: Call[] = [], lastFailure = closest.failures.at(-1)?.offset ?? Infinity;
    for (const { number } of withParents(closest)) {
      lists.set(number, [...lists.get(number) ?? [], [list, lastFailure]]);
    }
    return list;
  });
  for (const span of new Set(failing.map(({ span }) => span))) {
    await trace.eachCall(span, (call) => {
      for (const [list, lastFailure] of lists.get(call.test) ?? []) {
        // What a test goes on to do must not crowd out what led to its failures.
        if (call.entry < lastFailure || list.length < MOST_CALLS) {
          keepLatest(list, call, MOST_CALLS);
        }
      }
    });
  }
  return Promise.all(failing.map(async (test, at) => {
    const moments = momentsOf(trace, calls[at], testCode), { failures } = test.closest;
    const episodes = episodesOf(trace, moments), atFailure = callAtFailure(trace, test, moments);
    const part = ownPart(test, moments, atFailure);
    numberRounds(episodes);
    // A runner that reports an exception may first call the code, to print the values in it.
    const root = moments.findLast(({ caller, isTestCode, call }) =>
      !caller && isTestCode && call.hasFailed
    );
    const end = root?.call.outcome === "raised" ? root.call.exit : Infinity;
    const ends = failures.map(({ offset }) => Math.min(offset, end));
    const assertion = atFailure && outsideHelpers(trace, atFailure, failures[0].line!);
    const aside = new Set(assertion && besideThePoint(assertion, ends[0]));
    const own = (part ? episodesIn(part) : episodes).filter((episode) => !aside.has(episode));
    measure(own, ends.length ? ends : [Infinity]);
    for (const episode of aside) episode.distance = ASIDE_DISTANCE;
    return {
      test,
      moments,
      atFailure: assertion,
      title: part
        ? trace.definitionOf(part.call).name
        : test.closest.number
        ? test.closest.name
        : "",
      failures: await findFailures(trace, withinTests(test.span, [test.closest])),
    };
  }));
}

/** The latest calls that a test's run made outside any test. */
export async function momentsOutside(
  trace: Trace,
  { span }: Failing,
  testCode: boolean[],
): Promise<Moment[]> {
  const calls: Call[] = [];
  await trace.eachCall(
    span,
    (call) => void (call.test || keepLatest(calls, call, MOST_CALLS / 10)),
  );
  return momentsOf(trace, calls, testCode);
}

/** From 1 for a call under the failed assertion, to 0 for one that did not lead up to it. */
export function nearness({ episode }: Moment): number {
  return 1 / (1 + (episode?.distance ?? Infinity));
}
