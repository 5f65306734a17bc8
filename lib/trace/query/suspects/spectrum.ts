// Which failing and passing tests ran each block: a function's entry, a statement or a branch.
import { type Ran, ranAt, type Step } from "../../index/details.ts";
import { isAtFault, type TracedTest, withParents } from "../../index/tests.ts";
import { isIn, type Trace } from "../../index/trace.ts";
import type { History } from "./history.ts";
import type { Failing, Inquiry } from "./inquiry.ts";

/** A block of one function: three to a line, for its statement and its condition's two ways. */
export type BlockId = number;

/** The block that every call runs. */
export const ENTRY: BlockId = 0;

/** The line of a block. */
export function lineOfBlock(block: BlockId): number {
  return Math.floor(block / 3);
}

/** The block of the statement at a line. */
export function statementOf(line: number): BlockId {
  return line * 3;
}

/** The blocks that some steps ran. */
export function blocksOfSteps(steps: Step[]): BlockId[] {
  return [
    ENTRY,
    ...steps.flatMap(({ line, condition }) =>
      condition === undefined
        ? [statementOf(line)]
        : [statementOf(line), statementOf(line) + (condition ? 1 : 2)]
    ),
  ];
}

function blocksOf({ lines, whenTrue, whenFalse }: Ran): BlockId[] {
  const ways = [lines, whenTrue, whenFalse];
  return [ENTRY, ...ways.flatMap((each, way) => each.map((line) => statementOf(line) + way))];
}

/** Who ran a block. */
export interface BlockCounts {
  failing: Set<Failing>;
  passed: number;
}

/** The blocks that failing tests ran, by definition. */
export interface Spectrum {
  functions: Map<number, Map<BlockId, BlockCounts>>;
  /** Those that ran in no failing test, but at import or in a fixture that tests share. */
  shared: Set<number>;
  /** Tests that passed. */
  passed: number;
}

/** What a test ran, with what the tests round it ran to set it up. */
function ranBy(trace: Trace, test: TracedTest): Ran[] {
  return ranAt(trace, withParents(test).flatMap(({ ran }) => ran));
}

/** Counts the blocks. `histories` make up for a test that died before it could tell what it ran. */
export function spectrumOf(
  trace: Trace,
  { failing, tests, survey }: Inquiry,
  histories: History[],
): Spectrum {
  const functions: Spectrum["functions"] = new Map();
  const countsOf = (definition: number, block: BlockId): BlockCounts => {
    if (!functions.has(definition)) functions.set(definition, new Map());
    const blocks = functions.get(definition)!;
    if (!blocks.has(block)) blocks.set(block, { failing: new Set(), passed: 0 });
    return blocks.get(block)!;
  };
  const blocksRun = (test: TracedTest): [number, BlockId[]][] =>
    ranBy(trace, test).map((each) => [each.definition, blocksOf(each)]);
  const countsIn = (ran: [number, BlockId[]][]): BlockCounts[] =>
    ran.flatMap(([definition, blocks]) => blocks.map((block) => countsOf(definition, block)));
  const surelyOwn = new Set<BlockCounts>();
  for (const test of failing) {
    const first = countsIn(blocksRun(test.first));
    const moments = histories.find((history) => history.test === test)?.moments ?? [];
    const called = moments.map((
      { call, blocks },
    ): [number, BlockId[]] => [call.definition, blocks]);
    const later = countsIn([...blocksRun(test.closest), ...called]);
    for (const counts of [...first, ...later]) counts.failing.add(test);
    for (const counts of first.length ? first : later) surelyOwn.add(counts);
  }

  const passing = tests.filter((test) =>
    test.outcome === "passed" && !test.subtests.length && !isAtFault(test)
  );
  for (const test of passing) {
    const seen = new Set<BlockCounts>();
    for (const ran of ranBy(trace, test)) {
      const blocks = functions.get(ran.definition);
      for (const block of blocks ? blocksOf(ran) : []) {
        if (blocks!.has(block)) seen.add(blocks!.get(block)!);
      }
    }
    for (const counts of seen) counts.passed++;
  }

  // Run alone, a test also runs code whose result an earlier one had cached for all the rest.
  for (const counts of [...functions.values()].flatMap((blocks) => [...blocks.values()])) {
    if (!surelyOwn.has(counts)) counts.passed = passing.length;
  }

  const outside = ranAt(trace, trace.index.tests.ranOutside.filter((at) => isIn(survey!, at)))
    .filter(({ definition }) => !functions.has(definition));
  for (const ran of outside) {
    const everyone = { failing: new Set(failing), passed: passing.length };
    for (const block of blocksOf(ran)) Object.assign(countsOf(ran.definition, block), everyone);
  }
  const shared = new Set(outside.map(({ definition }) => definition));
  return { functions, shared, passed: passing.length };
}

/** Ochiai's measure: 1 for a block that every failing test ran, and no passing one. */
export function ochiai(failed: number, passed: number, allFailed: number): number {
  return failed && failed / Math.sqrt(allFailed * (failed + passed));
}
