import { asList, asString, asWhole } from "../scan/coerce.ts";
import { hashText } from "../scan/hash.ts";
import { asText, type Parsed } from "../scan/line.ts";

/** How a test ended. */
export type TestOutcome = "passed" | "failed" | "skipped" | "unfinished";

/** A line of a source. */
export interface Place {
  file: string;
  line: number;
}

/** A failed assertion, or an exception that ended a test. */
export interface TestFailure extends Partial<Place> {
  message: string;
  /** The innermost first. */
  stack: Place[];
  /** Of its record, which follows the calls that led to it. */
  offset: number;
}

/** One run of one test. */
export interface TracedTest extends Partial<Place> {
  /** From 1; what a call's `test` holds. */
  number: number;
  name: string;
  parent?: TracedTest;
  subtests: TracedTest[];
  outcome: TestOutcome;
  failures: TestFailure[];
  /** The offset of its `test` record. */
  start: number;
  /** The offsets of its `ran` records. */
  ran: number[];
  /** How many of its calls were written, by definition. */
  recorded: Map<number, number>;
}

const ENDINGS = ["passed", "failed", "skipped"];

/** The tests of a trace, in the order that they began. */
export class Tests {
  readonly all: TracedTest[] = [];
  /** The offsets of the `ran` records that belong to no test. */
  readonly ranOutside: number[] = [];
  readonly #byKey = new Map<number, TracedTest>();
  /** From 1. A test may be mentioned before its `test` record, and is not in `all` until then. */
  readonly #numbered: TracedTest[] = [];

  /** The number of the test whose id has this hash; 0 if there is none. */
  numberOf(key: number): number {
    return this.#byKey.get(key)?.number ?? 0;
  }

  /** The test with this number, once its `test` record has been read. */
  withNumber(number: number): TracedTest | undefined {
    const test = this.#numbered[number - 1];
    return test?.start >= 0 ? test : undefined;
  }

  /** The test whose id has this hash. It gets a number when it is first mentioned. */
  mention(key: number): TracedTest {
    let test = this.#byKey.get(key);
    if (test === undefined) {
      test = {
        number: this.#numbered.length + 1,
        name: "",
        subtests: [],
        outcome: "unfinished",
        failures: [],
        start: -1,
        ran: [],
        recorded: new Map(),
      };
      this.#numbered.push(test);
      this.#byKey.set(key, test);
    }
    return test;
  }

  /** Takes in a `test`, `fail`, `ran` or `end` record. */
  note(record: Parsed, offset: number): void {
    const place = { file: asString(record.file), line: asWhole(record.line) };
    const id = asText(record.p === "test" ? record.pa : record.te);
    const test = id === "" ? undefined : this.mention(hashText(id));
    if (record.p === "test") {
      const key = hashText(asText(record.id));
      if (this.mention(key).start >= 0) this.#byKey.delete(key);
      const begun = this.mention(key);
      const parent = test && test.start >= 0 ? test : undefined;
      this.all.push(
        Object.assign(begun, place, { name: asText(record.name), parent, start: offset }),
      );
      parent?.subtests.push(begun);
    } else if (record.p === "ran") {
      (test?.ran ?? this.ranOutside).push(offset);
    } else if (record.p === "fail") {
      const stack = asList(record.stack).map(asList)
        .map(([file, line]) => ({ file: asText(file), line: asWhole(line) ?? 0 }));
      test?.failures.push({ ...place, message: asText(record.message), stack, offset });
    } else if (test && ENDINGS.includes(record.outcome as string)) {
      test.outcome = record.outcome as TestOutcome;
    }
  }
}

/** A test and those that it is a subtest of, the nearest first. */
export function withParents(test: TracedTest): TracedTest[] {
  return test.parent ? [test, ...withParents(test.parent)] : [test];
}

/** Whether a test went wrong by itself, and not merely because a subtest did. */
export function isAtFault(test: TracedTest): boolean {
  const wentWrong = ({ outcome }: TracedTest): boolean =>
    outcome === "failed" || outcome === "unfinished";
  return wentWrong(test) && (test.failures.length > 0 || !test.subtests.some(wentWrong));
}

/** How many tests ended in each way. One that only holds subtests is not counted. */
export function countOutcomes(tests: TracedTest[]): Record<TestOutcome, number> {
  const counts = { passed: 0, failed: 0, skipped: 0, unfinished: 0 };
  for (const test of tests) if (!test.subtests.length || isAtFault(test)) counts[test.outcome]++;
  return counts;
}

/** The tests of this name or, if none has it, with this in their name; their subtests too. */
export function testsNamed(tests: TracedTest[], asked: string): TracedTest[] {
  const isExact = tests.some(({ name }) => name === asked);
  const matches = ({ name }: TracedTest): boolean =>
    isExact ? name === asked : name.toLowerCase().includes(asked.toLowerCase());
  return tests.filter((test) => withParents(test).some(matches));
}
