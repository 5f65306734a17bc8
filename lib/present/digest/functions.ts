import { printable } from "../../system/printable.ts";
import { type CallPrinter, FULL_WIDTH, showName } from "../call_text.ts";
import { byText, Tally } from "../../trace/query/tally.ts";
import { plural } from "../../system/phrases.ts";
import type { Span, Trace } from "../../trace/index/trace.ts";
import { pickSamples, type Sample, type Samples } from "./sampler.ts";
import { passingTestFunctions } from "./tests.ts";
import { isPartlyUnread } from "../../trace/index/unread.ts";
import type { Section } from "./section.ts";

/** Once every function has shown its variety, room goes to the samples that stand for most calls. */
const LAST_TURN = Number.MAX_SAFE_INTEGER;

interface Chosen {
  tally: Tally;
  sample: Sample;
}

/** How often each function was called, with sample calls under it. */
export class Functions {
  /** Most called first. */
  readonly called: Tally[];
  /** In the order in which they get room. */
  readonly samples: Chosen[];
  /** How many of the samples are there for being rare, first or last. They come first. */
  readonly telling: number;
  /** Which call of its function, from 1, began at an offset. */
  readonly #ordinals = new Map<number, number>();
  /** Fitting a budget renders the same sample many times. By its entry's offset and the width. */
  readonly #spelled = new Map<string, string>();

  private constructor(
    tallies: Tally[],
    picked: Map<Tally, Samples>,
    readonly printer: CallPrinter,
    most: number,
    /** How many functions are left out for being the own functions of passing tests. */
    readonly passing: number,
  ) {
    this.called = tallies.filter((tally) => tally.calls > 0)
      .sort((one, other) => other.calls - one.calls);
    const candidates = [...picked].sort(([one], [other]) => one.calls - other.calls)
      .filter(([, { ranked }]) => !printer.trace.definitionOf(ranked[0]).minimal)
      .flatMap(([tally, { ranked, telling, varied }]) =>
        ranked.slice(0, most).map((sample, round) => ({
          tally,
          sample,
          isTelling: round < telling,
          // A function whose every call can be shown is finished sooner: then nothing is unknown.
          turn: ranked.length <= 12 ? round / 2 : round < varied ? round : LAST_TURN,
        }))
      );
    this.samples = candidates.sort((one, other) =>
      Number(other.isTelling) - Number(one.isTelling) || one.turn - other.turn ||
      (one.turn === LAST_TURN ? other.sample.times - one.sample.times : 0)
    ).slice(0, most);
    this.telling = Math.min(most, candidates.filter((one) => one.isTelling).length);
  }

  /** `most` is how many samples could be shown at all. */
  static async find(
    trace: Trace,
    span: Span,
    all: Tally[],
    printer: CallPrinter,
    most: number,
  ): Promise<Functions> {
    const passing = await passingTestFunctions(trace, span);
    const tallies = all.map((tally, number) =>
      passing.has(number) ? new Tally(tally.traced) : tally
    );
    const functions = new Functions(
      tallies,
      await pickSamples(trace, span, tallies, most),
      printer,
      most,
      passing.size,
    );
    await functions.#numberCalls(trace, span);
    return functions;
  }

  /** Shows the `counts` most called functions, and the first `samples` with their functions. */
  render(counts: number, samples: number, width: number, isTerse: boolean): Section {
    if (this.called.length === 0) return { lines: [] };
    if (counts + samples === 0) {
      return { lines: [], stub: `${plural(this.called.length, "function")} (trace_stats)` };
    }
    const sampled = Map.groupBy(this.samples.slice(0, samples), (chosen) => chosen.tally);
    const shown = [...new Set([...this.called.slice(0, counts), ...sampled.keys()])]
      .sort(({ traced: one }, { traced: other }) =>
        byText(one.file, other.file) || (one.line ?? 0) - (other.line ?? 0) ||
        one.number - other.number
      );
    const isAll = shown.length === this.called.length;
    const but = this.passing > 0 ? `, but for ${plural(this.passing, "passing test")}` : "";
    const lines = [
      `CALLS of ${isAll ? "every function that ran" : "functions"}${but}: name ×count` +
      (samples > 0 ? ", then #nth call (arguments) → result" : ""),
    ];
    if (isTerse) lines.push("(.b after A.a is A.b; * passed the per-function limit)");
    let covered = 0;
    for (const [file, tallies] of Map.groupBy(shown, (tally) => tally.traced.file)) {
      const bare = showCounts(tallies.filter((tally) => !sampled.has(tally)), isTerse);
      if (file !== null || bare) {
        lines.push(`${file === null ? "" : `${printable(file)}:`} ${bare}`.trimEnd());
      }
      for (const tally of tallies) {
        const own = (sampled.get(tally) ?? []).map((chosen) => chosen.sample)
          .sort((one, other) => one.entry - other.entry);
        const calls = own.reduce((sum, sample) => sum + (sample.times || 1), 0);
        const spelled = own.map((sample) => {
          const key = `${sample.entry} ${width}`;
          const text = this.#spelled.get(key) ?? this.#showSample(tally, sample, width);
          this.#spelled.set(key, text);
          return text;
        });
        covered += calls;
        if (own.length === 1) lines.push(` ${showCount(tally)} ${spelled[0]}`);
        else if (own.length > 1) {
          lines.push(
            ` ${showCount(tally)}`,
            ...spelled.map((s) => `  ${s}`),
          );
        }
      }
    }
    if (lines.some((line) => line.includes(" ≈("))) {
      lines.splice(1, 0, "(≈ alike as far as recorded: part was cut or unread, and may differ)");
    }
    if (!isAll) {
      const [rest, most] = [this.called.length - shown.length, this.called[counts].calls];
      lines.push(`… ${plural(rest, "more function")}, none over ×${most}: trace_stats file=PATH`);
    }
    const others = this.called.reduce((sum, tally) => sum + tally.recorded, 0) - covered;
    if (others > 0) {
      lines.push(
        `… ${plural(others, "other call")}: read_trace name=NAME, with nth=N or args=TEXT`,
      );
    }
    return { lines };
  }

  #showSample(tally: Tally, sample: Sample, width: number): string {
    const { printer } = this;
    // What a call changed says enough of its receiver.
    const receiver = printer.effects(sample, width).length === 0;
    sample.isUnsure ??= sample.times > 1 &&
      isPartlyUnread(printer.arguments(sample, FULL_WIDTH, { receiver: true }));
    const values = (sample.isUnsure ? "≈" : "") + printer.arguments(sample, width, { receiver }) +
      printer.outcome(sample, width);
    if (tally.calls === 1) return values;
    if (sample.times === tally.calls) return `${sample.isUnsure ? "each" : "always"} ${values}`;
    const ordinals = sample.entries.map((entry) => this.#ordinals.get(entry)!)
      .sort((one, other) => one - other);
    // A part of a list of places would read as all of it, so only its ends are given.
    const isPartial = sample.times > ordinals.length || ordinals.length > 6;
    const places = isPartial
      ? ordinals.filter((nth, at) => at === 0 || nth === tally.recorded)
      : ordinals;
    const label = places.length > 0 ? `#${places.join(",")}` : "#?";
    return `${label} ${values}${isPartial && sample.times > 1 ? ` ×${sample.times}` : ""}`;
  }

  /** Counts, for each sampled call, the calls of its function that began no later. */
  async #numberCalls(trace: Trace, span: Span): Promise<void> {
    const marks: ({ entries: number[]; before: number[] } | undefined)[] = trace.functions
      .map(() => undefined);
    for (const [tally, chosen] of Map.groupBy(this.samples, (one) => one.tally)) {
      const entries = chosen.flatMap((one) => one.sample.entries).sort((a, b) => a - b);
      marks[tally.traced.number] = { entries, before: new Array(entries.length + 1).fill(0) };
    }
    await trace.eachCall(span, (call) => {
      const mark = marks[trace.functionOf(call).number];
      if (mark === undefined) return;
      let [low, high] = [0, mark.entries.length];
      while (low < high) {
        const middle = low + high >> 1;
        if (mark.entries[middle] < call.entry) low = middle + 1;
        else high = middle;
      }
      mark.before[low]++;
    });
    for (const mark of marks) {
      let sum = 0;
      mark?.entries.forEach((entry, at) => this.#ordinals.set(entry, sum += mark.before[at]));
    }
  }
}

function showCounts(tallies: Tally[], isTerse: boolean): string {
  let owner: string | undefined;
  return tallies.map((tally) => {
    if (!isTerse) return showCount(tally);
    const name = showName(tally.traced);
    const [before, now] = [owner, /^(.+)(\.|::)[^.:]+$/.exec(name)?.[1]];
    owner = now;
    const short = now !== undefined && now === before ? name.slice(now.length) : name;
    return `${short} ${showTimes(tally)}${tally.unrecorded > 0 ? "*" : ""}`;
  }).join(", ");
}

function showCount(tally: Tally): string {
  const remarks = [
    tally.raised > 0 ? `${tally.raised} raised` : "",
    tally.unrecorded > 0 ? `${tally.recorded} recorded` : "",
  ].filter(Boolean).join(", ");
  return `${showName(tally.traced)} ${showTimes(tally)}${remarks ? ` [${remarks}]` : ""}`;
}

function showTimes(tally: Tally): string {
  return `×${tally.calls}${tally.isLowerBound ? "+" : ""}`;
}
