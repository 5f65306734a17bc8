import { randomFrom } from "./random.ts";

const RESAMPLES = 10_000;

/** One program's questions that two arms were both asked, and how many more the first got right. */
export interface Pair {
  asked: number;
  gained: number;
}

/** A difference between two shares, with its 95% interval. */
export interface Difference {
  value: number;
  low: number;
  high: number;
  /** The interval leaves out zero. Never so for one program, which has no spread to resample. */
  counts: boolean;
}

/** Resamples whole programs, since the questions about one program are not independent. */
export function bootstrap(programs: Pair[], seed: number): Difference {
  const share = (pairs: Pair[]): number =>
    pairs.reduce((sum, { gained }) => sum + gained, 0) /
    pairs.reduce((sum, { asked }) => sum + asked, 0);
  const random = randomFrom(seed, "bootstrap");
  const shares = Float64Array.from(
    { length: RESAMPLES },
    () => share(programs.map(() => programs[Math.floor(random() * programs.length)])),
  ).sort();
  const [low, high] = [shares[RESAMPLES * 0.025], shares[RESAMPLES * 0.975 - 1]];
  return { value: share(programs), low, high, counts: programs.length > 1 && low * high > 0 };
}
