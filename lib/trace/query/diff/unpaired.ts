import type { Call } from "../../index/call.ts";
import { callsAt, findLineages, type Lineage } from "../../index/lineage.ts";
import { hashText } from "../../scan/hash.ts";
import type { Pair, Side, Surplus } from "./compare.ts";
import { ValueHasher } from "./values.ts";

/** A call that only the second side made. Without a lineage, which of its equals it is is unknown. */
export interface Extra {
  call: Call;
  lineage?: Lineage;
}

/** Of equal calls that the second side made more often, finds the one whose callers are new. */
export async function findExtras(sides: Pair<Side>, surpluses: Surplus[]): Promise<Extra[]> {
  if (surpluses.length === 0) return [];
  const known: Map<number, Required<Extra> & { contexts: number[] }>[] = [];
  for (const [side, { trace, span }] of sides.entries()) {
    const entries = surpluses.flatMap((one) => one.equals?.[side] ?? (side ? [one.entry] : []));
    const calls = await callsAt(trace, entries), lineages = await findLineages(trace, calls);
    const hasher = await ValueHasher.of(trace, span);
    known[side] = new Map(calls.map((call, at) => {
      // A hash of its nearest caller, then one of its nearest two, and so on.
      let hash = 0;
      const contexts = lineages[at].callers.map((caller) =>
        hash = hasher.input(caller, hashText(trace.definitionOf(caller).name, hash), false)
      );
      return [call.entry, { call, lineage: lineages[at], contexts }];
    }));
  }
  return surpluses.map(({ entry, equals }) => {
    if (!equals) return { call: known[1].get(entry)!.call };
    const [before, after] = equals.map((all, side) => all.map((one) => known[side].get(one)!));
    const deepest = after.reduce((most, { contexts }) => Math.max(most, contexts.length), 1);
    let extras: typeof after = [];
    for (let depth = 0; depth < deepest; depth++) {
      const contextOf = ({ contexts }: { contexts: number[] }): number =>
        contexts[Math.min(depth, contexts.length - 1)] ?? 0;
      const partners = Map.groupBy(before, contextOf);
      const unmatched = after.filter((one) => !partners.get(contextOf(one))?.pop());
      // From here up the callers differ anyway, and tell the calls apart no further.
      if (depth > 0 && unmatched.length > extras.length) break;
      extras = unmatched;
    }
    return extras[0];
  });
}
