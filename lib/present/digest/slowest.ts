import type { Call } from "../../trace/index/call.ts";
import { KeyMap } from "../../trace/index/lineage.ts";
import type { CallPrinter } from "../call_text.ts";
import type { Tally } from "../../trace/query/tally.ts";
import { showDuration } from "../../system/phrases.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import type { Section } from "./section.ts";

const MOST_CONSIDERED = 100;
const MOST_SHOWN = 5;

/** The slowest call of a function. */
export interface SlowCall {
  call: Call;
  /** Its seconds less those of the recorded calls that it made. */
  own: number;
}

/** The slowest call of all, then those that spent most time themselves and not in wrapped calls. */
export async function findSlowest(trace: Trace, span: Span, tallies: Tally[]): Promise<SlowCall[]> {
  const floor = tallies.map((tally) => tally.longest).filter(Number.isFinite)
    .sort((one, other) => other - one).slice(0, MOST_CONSIDERED).pop() ?? Infinity;
  const slow = new KeyMap<SlowCall>();
  const taken = new Set<number>();
  await trace.eachCall(span, (call) => {
    if (!(call.duration >= floor)) return;
    const { number } = trace.functionOf(call);
    if (call.duration !== tallies[number].longest || taken.has(number)) return;
    taken.add(number);
    slow.set(call.key, { call: call.copy(), own: call.duration });
  });
  await trace.eachCall(span, (call) => {
    const caller = slow.get(call.parent);
    if (caller && call.duration > 0) caller.own = Math.max(0, caller.own - call.duration);
  });
  const all = [...slow.entries.values()].sort((one, other) =>
    other.call.duration - one.call.duration
  );
  const byOwn = all.slice(1).sort((one, other) => other.own - one.own);
  return [...all.slice(0, 1), ...byOwn].slice(0, MOST_SHOWN);
}

/** Shows the first `amount` slow calls. */
export function renderSlowest(
  slowest: SlowCall[],
  printer: CallPrinter,
  amount: number,
  width: number,
): Section {
  if (slowest.length === 0) return { lines: [] };
  if (amount === 0) return { lines: [], stub: "the slowest (read_trace min_duration=SECONDS)" };
  const lines = slowest.slice(0, amount)
    .sort((one, other) => other.call.duration - one.call.duration)
    .map(({ call, own }) => {
      const share = own < call.duration * 0.9 ? ` (own ${showDuration(own)})` : "";
      return ` ${showDuration(call.duration)}${share} ${printer.invocation(call, width)}`;
    });
  return { lines: ["SLOWEST (more: read_trace min_duration=SECONDS)", ...lines] };
}
