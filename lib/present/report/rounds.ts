// Splits the steps of a call into the rounds of its loops, with no knowledge of syntax.
import { stepsOf } from "../../trace/index/details.ts";
import type { Trace } from "../../trace/index/trace.ts";
import type { AnnotatedSource, Visit } from "../../trace/query/annotated_source.ts";

/** A loop: lines to whose first the call came back. */
export interface Loop {
  line: number;
  end: number;
  /** Each has the loop's lines with that round's visits alone, and the loops within. */
  rounds: { label: string; source: AnnotatedSource; loops: Loop[] }[];
}

interface Stop {
  line: number;
  visit: Visit;
  /** Steps just before it were folded away. */
  isAfterGap: boolean;
}

interface Round {
  stops: Stop[];
  gapsBefore: number;
  /** It runs into a gap, which may hide its end. */
  isCut?: boolean;
}

/** The outermost loops of a call that have several recorded rounds. */
export function loopsOf(trace: Trace, source: AnnotatedSource): Loop[] {
  if (!source.lines.some(({ visits }) => visits.length > 1)) return [];
  const visits = new Map(
    source.lines.flatMap(({ visits }) => visits.map((visit) => [visit.offset, visit])),
  );
  const stops = stepsOf(trace, source.call).steps.filter(({ offset }) => visits.has(offset))
    .map(({ line, offset, folded }) => ({
      line,
      visit: visits.get(offset)!,
      isAfterGap: !!folded,
    }));
  return loopsAmong(source, stops);
}

function loopsAmong(source: AnnotatedSource, stops: Stop[]): Loop[] {
  const seen = new Set<number>(), ends = new Map<number, number>();
  stops.forEach(({ line, isAfterGap }, at) => {
    const from = stops[at - 1]?.line;
    if (seen.has(line) && from >= line && !isAfterGap) {
      ends.set(line, Math.max(from, ends.get(line) ?? 0));
    }
    seen.add(line);
  });
  let reached = 0;
  return [...ends].sort(([one], [other]) => one - other).flatMap(([line, last]) => {
    if (line <= reached) return [];
    const end = reached = endOfBlock(source, line, last);
    const rounds = roundsOf(source, stops, line, end);
    return rounds.length > 1 ? [{ line, end, rounds }] : rounds[0]?.loops ?? [];
  });
}

/** A line that leaves the loop may lie below the last that came back to it. */
function endOfBlock({ lines }: AnnotatedSource, header: number, last: number): number {
  const indent = lines.find(({ line }) => line === header)!.text.search(/\S/);
  const below = lines.filter(({ line, text }) => line > last && text.trim());
  const outside = below.findIndex(({ text }) => text.search(/\S/) <= indent);
  return below.slice(0, outside < 0 ? undefined : outside).at(-1)?.line ?? last;
}

function roundsOf(
  source: AnnotatedSource,
  stops: Stop[],
  header: number,
  end: number,
): Loop["rounds"] {
  const isInside = (stop?: Stop): boolean => !!stop && stop.line >= header && stop.line <= end;
  const hits = source.call.exit < 0
    ? undefined
    : source.lines.find(({ line }) => line === header)!.hits;
  const isEachKept = hits === stops.filter(({ line }) => line === header).length;
  const all: Round[] = [];
  let open: Round | undefined, gaps = 0;
  stops.forEach((stop, at) => {
    if (stop.isAfterGap && !isEachKept && (isInside(stop) || isInside(stops[at - 1]))) {
      if (open) open.isCut = true;
      [open, gaps] = [undefined, gaps + 1];
    }
    if (stop.line === header) all.push(open = { stops: [], gapsBefore: gaps });
    if (isInside(stop)) open?.stops.push(stop);
    else open = undefined;
  });
  // The header is also passed on the way in or out. On one line, it cannot be told from the body.
  const isRound = (round: Round): boolean => round.stops.length > 1 || header === end;
  const rounds = all.filter(isRound), unit = header === end ? "step" : "round";
  const passes = all.filter((round) => !isRound(round) && !round.isCut).length;
  const total = !gaps ? rounds.length : hits && hits - passes;
  return rounds.map((round, at) => {
    const number = !round.gapsBefore
      ? at + 1
      : round.gapsBefore === gaps && total && total - (rounds.length - 1 - at);
    const isWhole = !round.isCut && !round.stops.slice(1).some(({ isAfterGap }) => isAfterGap);
    const own = narrowed(
      source,
      round.stops,
      [header, end],
      isWhole,
      round.stops.at(-1) === stops.at(-1),
    );
    return {
      label: (number ? `${unit} ${number}` : `a later ${unit}`) + (total ? ` of ${total}` : "") +
        (isWhole ? "" : ", in part"),
      source: own,
      loops: loopsAmong(own, round.stops),
    };
  });
}

/** The lines of a loop as they were in one round. */
function narrowed(
  source: AnnotatedSource,
  stops: Stop[],
  [header, end]: [number, number],
  isWhole: boolean,
  isLast: boolean,
): AnnotatedSource {
  const byLine = Map.groupBy(stops, ({ line }) => line);
  const lines = source.lines.filter(({ line }) => line >= header && line <= end).map((each) => {
    const visits = byLine.get(each.line)?.map(({ visit }) => visit) ?? [];
    const isCounted = isWhole && each.isStatement && each.line !== header;
    return { ...each, visits, hits: isCounted ? visits.length : each.hits && undefined };
  });
  return { ...source, lines, lastLine: isLast ? source.lastLine : undefined, unplaced: [] };
}
