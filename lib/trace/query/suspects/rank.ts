// Ranks functions by how likely each is to hold the fault.
import type { Trace } from "../../index/trace.ts";
import { type Candidate, type Example, gatherEvidence, type IsEdited } from "./evidence.ts";
import { historiesOf, type History, momentsOutside, nearness } from "./history.ts";
import type { Failing, Inquiry } from "./inquiry.ts";
import { lineOfBlock, spectrumOf } from "./spectrum.ts";
import { testCodeOf } from "./test_code.ts";
import { logOdds } from "./weights.ts";

/** Failing tests whose calls are read. The blocks of all are counted. */
const MOST_HISTORIES = 12;

/** A function that may hold the fault. */
export interface Suspect extends Omit<Candidate, "calls"> {
  /** Its part of the suspicion, from 0 to 1. */
  likelihood: number;
  /** It ran only outside tests: at import, or in a fixture that they share. */
  isShared: boolean;
  /** The call that shows it best. */
  example?: Example;
}

/** The suspects, the likeliest first, and what they were drawn from. */
export interface Ranking {
  suspects: Suspect[];
  histories: History[];
  /** Tests that passed. */
  passed: number;
  /** The definitions of test code that failing tests ran. */
  testCode: number[];
}

/** Prefers a call that led up to the failure, ran the suspect blocks, and is in a short test. */
function exampleOf({ calls }: Candidate): Example | undefined {
  const merit = ({ moment, history, typical }: typeof calls[number]): number =>
    Number(nearness(moment) > 0) * 4 + nearness(moment) * 3 + Number(moment.blocks.length > 1) * 2 +
    typical * 3 +
    Number(moment.call.outcome !== "result") * (0.5 + 2 * nearness(moment)) -
    Math.log1p(history.moments.length) / 20 -
    history.test.first.start / 1e12;
  return calls.length
    ? calls.reduce((best, each) => merit(each) >= merit(best) ? each : best)
    : undefined;
}

function oddsOf({ evidence }: Candidate): number {
  return Math.exp(logOdds(evidence));
}

/** Those that were run again, if any was, since more is known of them. */
function withMostDetail(failing: Failing[]): Failing[] {
  const rerun = failing.filter(({ first, closest }) => first !== closest);
  return (rerun.length ? rerun : failing).slice(0, MOST_HISTORIES);
}

/** Ranks what the failing tests ran. Test code is no suspect. */
export async function rankSuspects(
  trace: Trace,
  inquiry: Inquiry,
  isEdited?: IsEdited,
): Promise<Ranking> {
  // A test that a parallel one's crash cut short would blur the evidence on that crash.
  const told = inquiry.failing.filter(({ first }) =>
    first.outcome !== "unfinished" || first.failures.length
  );
  const failing = told.length ? told : inquiry.failing, isTestCode = testCodeOf(trace);
  if (!failing.length) return { suspects: [], histories: [], passed: 0, testCode: [] };
  const histories = await historiesOf(trace, withMostDetail(failing), isTestCode);
  const spectrum = spectrumOf(trace, { ...inquiry, failing }, histories);
  const { functions, shared, passed } = spectrum;
  const testCode = [...functions.keys()].filter((definition) => isTestCode[definition]);
  for (const definition of testCode) functions.delete(definition);

  const candidates = await gatherEvidence(trace, spectrum, histories, failing.length, isEdited);
  const [history] = histories, total = candidates.reduce((sum, each) => sum + oddsOf(each), 0);
  const outside = shared.size ? await momentsOutside(trace, history.test, isTestCode) : [];
  const lastOutside = new Map(
    outside.map((moment) => [moment.call.definition, { moment, history }]),
  );
  const suspects = candidates.map((candidate) => ({
    ...candidate,
    likelihood: oddsOf(candidate) / total,
    isShared: shared.has(candidate.definition),
    example: exampleOf(candidate) ?? lastOutside.get(candidate.definition),
  })).sort((one, other) => other.likelihood - one.likelihood);
  return { suspects, histories, passed, testCode: testCode.filter((each) => !shared.has(each)) };
}

/** A suspect's most suspect lines. Where none stands out, all that its example ran. */
export function suspectLines({ blocks, example, lines }: Suspect): number[] {
  const ran = example && example.moment.blocks.length > 1 ? example.moment.blocks : undefined;
  const chosen = (blocks.length ? blocks : ran)?.map(lineOfBlock) ?? lines;
  return [...new Set(chosen)].filter(Boolean).sort((a, b) => a - b);
}
