// Whether a failure comes back: always, only after other tests, or now and then.
import { showParting } from "../present/why/parting.ts";
import { clip } from "../system/phrases.ts";
import { printable } from "../system/printable.ts";
import type { Closer, Look, Passes } from "./passes.ts";
import { spanOfTests } from "./regression.ts";

/** So many runs each way must agree before the order of tests is blamed. */
const AGREEING_RUNS = 3;

/** How one test fared in the closer looks. */
class Tally {
  readonly alone: Look[];
  readonly among: Look[];

  constructor(readonly name: string, readonly looks: Look[]) {
    const ran = looks.filter(({ failed, passed }) => failed.has(name) || passed.has(name));
    this.alone = ran.filter(({ wasAlone }) => wasAlone);
    this.among = ran.filter(({ wasAlone }) => !wasAlone);
  }

  failures(looks: Look[] = this.looks): Look[] {
    return looks.filter(({ failed }) => failed.has(this.name));
  }

  passes(looks: Look[] = this.looks): Look[] {
    return looks.filter(({ passed }) => passed.has(this.name));
  }

  /** It has both passed and failed by itself, so other tests are not the cause. */
  get variesAlone(): boolean {
    return this.failures(this.alone).length > 0 && this.passes(this.alone).length > 0;
  }

  get needsOthers(): boolean {
    return this.alone.length > 0 && !this.failures(this.alone).length &&
      this.failures(this.among).length > 0;
  }

  get isSettled(): boolean {
    return this.variesAlone || (this.needsOthers && !this.passes(this.among).length &&
      Math.min(this.alone.length, this.among.length) >= AGREEING_RUNS);
  }
}

function verdictOf(tally: Tally): string {
  const { name, alone, among } = tally, subject = name ? printable(clip(name, 200)) : "The command";
  const count = (looks: Look[], where: string): string[] =>
    looks.length ? [`${tally.failures(looks).length} of ${looks.length}${name && where}`] : [];
  const counts = [...count(alone, " alone"), ...count(among, " among the other tests")].join(
    " and ",
  );
  const reruns = `In reruns it failed ${counts}.`;
  if (!counts) return `${subject} did not run again, so no values are known beyond the first pass.`;
  if (!tally.failures().length) {
    return `FLAKY: the failure of ${subject} did not recur, so few of its values are known. ${reruns}`;
  }
  if (!name || tally.failures(alone).length) {
    return `FLAKY: ${subject} passes and fails${name && ", whatever ran before it"}. ${reruns}`;
  }
  if (!alone.length) {
    return `FLAKY: ${subject} could not be run alone, so order may matter. ${reruns}`;
  }
  return tally.passes(among).length || !tally.isSettled
    ? `${subject} failed only after other tests, so it may depend on their order. ${reruns}`
    : `ORDER: ${subject} depends on the tests that run before it. ${reruns}`;
}

/**
 * Runs the tests in focus again, alone and then among the others, up to `most` times. It stops at a
 * first failure unless `insist`. It gives what there is to say, if the failure is not a steady one.
 */
export async function lookAgain(
  passes: Passes,
  closer: Closer,
  most: number,
  insist: boolean,
): Promise<string[]> {
  const looks: Look[] = [], names = closer.focus.length ? closer.focus : [""];
  const tallies = (): Tally[] => names.map((name) => new Tally(name, looks));
  while (looks.length < most) {
    // Once it has failed alone, the other tests only cost time.
    const alone = looks.length % 2 === 0 || tallies().some((one) => one.failures(one.alone).length);
    looks.push(await passes.again(closer, alone));
    const isDone = insist
      ? tallies().some(({ isSettled }) => isSettled)
      : looks.at(-1)!.failed.size > 0;
    if (isDone) break;
  }

  const unsteady = tallies().filter((one) => one.passes().length || !one.failures().length);
  if (!unsteady.length) return insist ? [`It failed in all ${looks.length + 1} runs.`] : [];
  const tally = unsteady.find((one) => one.failures().length) ?? unsteady[0];
  const [good, bad] = [tally.passes().at(-1), tally.failures().at(-1)];
  const advice = insist ? "" : " With repeat, why runs it until that is clear.";
  if (!good || !bad) return [verdictOf(tally) + advice];
  const parting = await passes.read((trace) => {
    const [passing, failing] = [good, bad]
      .map(({ span }) => ({
        trace,
        span: spanOfTests(trace, span, tally.name ? [tally.name] : []),
      }));
    return showParting([passing, failing], ["passing", "failing"]);
  });
  return [`${verdictOf(tally)}${advice}\n${parting}`];
}
