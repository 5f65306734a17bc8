import { Call } from "../../trace/index/call.ts";
import { signEntry, signExit } from "../../trace/index/signature.ts";
import { KeyMap } from "../../trace/index/lineage.ts";
import { interleave } from "../../trace/query/lists.ts";
import type { CallRef } from "../call_text.ts";
import type { Tally } from "../../trace/query/tally.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";

/** How many different calls are remembered in all, and of one function. */
const [MOST_REMEMBERED, MOST_OF_ONE] = [60_000, 1500];
const MOST_SHAPES = 16;
/** How many calls are taken at even steps through a function's calls. */
const SPREAD = 8;
/** How many of the places at which one call repeats are remembered. */
const MOST_REPEATS = 6;

/** A call that stands for all those with its arguments and outcome. */
export interface Sample extends CallRef {
  /** A hash of its arguments and outcome. */
  values: number;
  /** How many calls had these values; 0 if they were not counted. */
  times: number;
  /** The entries of the first few of them. */
  entries: number[];
  /** They are alike only as far as their arguments were recorded. */
  isUnsure?: boolean;
}

/** The samples of one function. */
export interface Samples {
  /** Most telling first. */
  ranked: Sample[];
  /** How many of the first are there for being rare, first or last. */
  telling: number;
  /** How many of the first, those included, are there to show the range of its calls. */
  varied: number;
}

/** Picks varied calls of the `functions` rarest functions in one pass, in bounded memory. */
export async function pickSamples(
  trace: Trace,
  span: Span,
  tallies: Tally[],
  functions: number,
): Promise<Map<Tally, Samples>> {
  const rarest = new Set(
    tallies.filter((tally) => tally.recorded > 0).sort((one, other) => one.calls - other.calls)
      .slice(0, functions),
  );
  const most = Math.max(2, Math.min(MOST_OF_ONE, Math.floor(MOST_REMEMBERED / rarest.size)));
  const samplers = tallies.map((tally) => rarest.has(tally) ? new Sampler(tally, most) : undefined);
  const signed = new Call();
  await trace.eachCall(span, (call) => {
    const sampler = samplers[trace.functionOf(call).number];
    if (sampler === undefined) return;
    if (!trace.index.isSigned) {
      signEntry(call = signed.assign(call), trace.lines.at(call.entry));
      if (call.exit >= 0) signExit(call, trace.lines.at(call.exit));
    }
    // Overloads count as one function, but their calls are not the same.
    sampler.add(
      call,
      Math.abs(call.values - call.definition),
      call.shapes & 0x7fff,
      call.shapes >> 15,
    );
  });
  return new Map(
    samplers.flatMap((sampler) => sampler ? [[sampler.tally, sampler.finish()] as const] : []),
  );
}

type Shapes = Map<number, { sample: Sample; count: number }>;

class Sampler {
  readonly #counted: KeyMap<Sample>;
  readonly #argumentShapes: Shapes = new Map();
  readonly #outcomeShapes: Shapes = new Map();
  readonly #spread: Sample[] = [];
  #first: Call | undefined;
  #last: Call | undefined;
  #firstValues = 0;
  #lastValues = 0;
  #seen = 0;

  constructor(readonly tally: Tally, readonly most: number) {
    this.#counted = new KeyMap(Math.min(most, tally.recorded));
  }

  add(call: Call, values: number, argumentShape: number, outcomeShape: number): void {
    const known = this.#counted.get(values);
    if (known === undefined) {
      // Only what is counted from its first occurrence has an exact count.
      if (this.#counted.entries.size < this.most) {
        this.#counted.set(values, sample(call, values, 1));
      }
    } else if (known.times++ < MOST_REPEATS && !call.late) {
      known.entries.push(call.entry);
    }
    if (this.#first === undefined || call.entry < this.#first.entry) {
      this.#first = this.#first?.assign(call) ?? call.copy();
      this.#firstValues = values;
    }
    if (this.#last === undefined || call.entry > this.#last.entry) {
      this.#last = this.#last?.assign(call) ?? call.copy();
      this.#lastValues = values;
    }
    this.#countShape(this.#argumentShapes, argumentShape, call, values);
    this.#countShape(this.#outcomeShapes, outcomeShape, call, values);
    const isDue = ++this.#seen * SPREAD >= this.tally.recorded * (this.#spread.length + 0.5);
    if (isDue && this.most > SPREAD) this.#spread.push(sample(call, values, 0));
  }

  finish(): Samples {
    const rarest = (shapes: Shapes): Sample[] =>
      [...shapes.values()].sort((one, other) => one.count - other.count).map((one) => one.sample);
    const first = sample(this.#first!, this.#firstValues, 0);
    const last = sample(this.#last!, this.#lastValues, 0);
    // Calls that raised or are in flight have sections of their own.
    const outcomes = rarest(this.#outcomeShapes).filter((one) => one.outcome === "result");
    const shapes = interleave([outcomes, rarest(this.#argumentShapes)]);
    const isOdd = this.#outcomeShapes.size > 1 && outcomes.length > 1;
    const telling = [...(isOdd ? [outcomes[0]] : []), last, first, ...shapes.slice(0, 4)];
    const common = [...this.#counted.entries.values()].sort((one, other) =>
      other.times - one.times
    );
    const repeated = common.filter((one) => one.times > 1);
    const byValues = new Map<number, Sample>();
    const take = (samples: Sample[]): number => {
      for (const one of samples) {
        const chosen = byValues.get(one.values) ?? this.#counted.get(one.values) ?? one;
        byValues.set(one.values, chosen);
        if (!chosen.entries.includes(one.entry) && (one === first || one === last) && !one.late) {
          chosen.entries.push(one.entry);
        }
      }
      return byValues.size;
    };
    const count = take(telling);
    const apart = this.#spread.filter((_, step) => step % 4 === 2);
    const varied = take(interleave([repeated.slice(0, 2), shapes, apart]));
    take([...interleave([repeated, this.#spread]), ...common]);
    return { ranked: [...byValues.values()], telling: count, varied };
  }

  #countShape(shapes: Shapes, shape: number, call: Call, values: number): void {
    const known = shapes.get(shape);
    if (known !== undefined) known.count++;
    else if (shapes.size < Math.min(MOST_SHAPES, this.most)) {
      shapes.set(shape, { sample: sample(call, values, 0), count: 1 });
    }
  }
}

function sample(call: Call, values: number, times: number): Sample {
  const { entry, exit, definition, outcome, late } = call;
  return { entry, exit, definition, outcome, late, values, times, entries: late ? [] : [entry] };
}
