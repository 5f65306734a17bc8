// Sorts failing tests by cause, so that each is told once.
import type { Trace } from "../../index/trace.ts";
import type { Failing, Inquiry } from "./inquiry.ts";
import type { IsEdited } from "./evidence.ts";
import { type Ranking, rankSuspects } from "./rank.ts";

const MOST_CAUSES = 3;

/** Failing tests that all ran one likeliest suspect. */
export interface Cause extends Ranking {
  failing: Failing[];
}

/** The causes, that of most tests first. Tests that did not run its top suspect have another. */
export async function findCauses(
  trace: Trace,
  inquiry: Inquiry,
  isEdited?: IsEdited,
): Promise<Cause[]> {
  const causes: Cause[] = [];
  for (let rest = inquiry.failing; rest.length && causes.length < MOST_CAUSES;) {
    const ranking = await rankSuspects(trace, { ...inquiry, failing: rest }, isEdited);
    const ranIt = ranking.suspects[0]?.counts.failing ?? new Set(rest);
    // What only the other tests ran is told with them.
    const suspects = ranking.suspects.filter(({ counts }) => !counts.failing.isDisjointFrom(ranIt));
    causes.push({ ...ranking, suspects, failing: rest.filter((test) => ranIt.has(test)) });
    rest = rest.filter((test) => !ranIt.has(test));
  }
  return causes;
}
