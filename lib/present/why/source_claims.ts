// How much of each suspect's source is worth reading.
import type { SuspectText } from "./suspect_text.ts";

/** A source may take this share of the budget, times a power of its chance to hold the fault. */
const SHARE = 0.45, POWER = 0.75, MOST_SHARE = 0.35;
/** A likelihood can be too sure of itself, so the first ranks have at least these chances. */
const LEAST_CHANCES = [0.3, 0.15, 0.1];
/** For the first suspect, and for the others. */
const LEAST_LINES = [30, 12], UNRUN_LINES = [24, 4];
/** So many suspects, and any with this chance, get their least lines although those are long. */
const ALWAYS_SHOWN = 2, LIKELY = 0.2;

/** What a suspect's source asks for: `least` lines or none, and up to `most`. */
export interface Claim {
  least: number;
  most: number;
  characters: number;
  /** What the least lines may take in any case; 0 for an unlikely suspect. */
  assured: number;
}

/** The claims of a cause's suspects on a budget, in their order. */
export function claimsOf(suspects: SuspectText[], budget: number): Claim[] {
  return suspects.map((text, at) => {
    const { path = 0, code = 0 } = text.listing ?? {};
    // A function's listing leaves out its closures, which are as much a part of it.
    const around = suspects.filter((other) => other.holds(text));
    const chance = Math.max(
      LEAST_CHANCES[at] ?? 0,
      ...[text, ...around].map(({ suspect }) => suspect.likelihood),
    );
    const unrun = suspects.some((other) => text.holds(other)) ? 0 : UNRUN_LINES[Math.sign(at)];
    return {
      least: Math.min(path, LEAST_LINES[Math.sign(at)]),
      // Lines that did not run are where a fix often goes. A closure's would be told twice.
      most: Math.min(code, path + unrun),
      characters: budget * Math.min(MOST_SHARE, SHARE * chance ** POWER),
      assured: at < ALWAYS_SHOWN || chance >= LIKELY ? budget * MOST_SHARE : 0,
    };
  });
}
