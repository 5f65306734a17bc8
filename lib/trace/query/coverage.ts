import { identityOf } from "../index/definitions.ts";
import {
  describeGaps,
  isIncomplete,
  unrecordableFunctions,
  unrecordedByDefinition,
} from "./gaps.ts";
import { asText } from "../scan/line.ts";
import { offerNames } from "../index/names.ts";
import { withTrace } from "../index/open.ts";
import type { Allowance } from "./read.ts";
import { byText, tallyCalls } from "./tally.ts";
import { countFitting } from "../../system/phrases.ts";
import type { RunChoice, Span, Trace } from "../index/trace.ts";
import type { Coverage, SourceFunction } from "./replies.ts";
import type { FileSurvey } from "../../workspace/survey.ts";

/** Kept free in a reply for the note about cut lists. */
const RESERVE = 200;

/** What to cover. */
export interface CoverageQuery {
  run?: RunChoice;
  test?: string;
  /** Part of a source path. */
  file?: string;
  /** Gives the source's functions and where they are from, given those that the trace lists. */
  sources(trace: Trace, listed: FileSurvey[]): Promise<{ files: FileSurvey[]; note: string }>;
}

/** Sorts the functions of the source into called, never called and not wrapped. */
export function traceCoverage(
  path: string,
  query: CoverageQuery,
  { signal, replyBudget = Infinity }: Allowance = {},
): Promise<Coverage> {
  return withTrace(path, signal, async (trace) => {
    const span = trace.span(query.run, query.test);
    const { files, note } = await query.sources(trace, listedSources(trace, span));
    const part = query.file?.toLowerCase() ?? "";
    const chosen = <One extends SourceFunction>(functions: One[]): One[] =>
      functions.filter(({ file }) => (file ?? "").toLowerCase().includes(part))
        .sort((one, other) => byText(one.file, other.file) || (one.line ?? 0) - (other.line ?? 0));
    const called = chosen(
      (await tallyCalls(trace, span)).filter((tally) => tally.calls > 0).map((tally) => ({
        name: tally.traced.name,
        file: tally.traced.file,
        line: tally.traced.line,
        count: tally.calls,
        ...(tally.isLowerBound ? { count_is_lower_bound: true as const } : {}),
      })),
    );
    const never = chosen(await neverCalled(trace, span, files));
    const unwrapped = chosen(notWrapped(trace, span, files));
    const notes = [note, ...describeGaps(trace, span)];
    if (isIncomplete(trace, span)) {
      notes.push("A function in never_called may have run in the part that is missing.");
    }
    if (part && called.length + never.length + unwrapped.length === 0) {
      const known = [...files, ...trace.functions].flatMap(({ file }) => file ?? []);
      notes.push(offerNames("file", query.file!, known));
    }
    if (unwrapped.length > 0) notes.push("Whether a function in not_wrapped ran is unknown.");
    const coverage: Coverage = {
      path: trace.path,
      called_count: called.length,
      never_called_count: never.length,
      not_wrapped_count: unwrapped.length,
      called: [],
      never_called: [],
      not_wrapped: [],
      note: notes.join(" "),
    };
    const room = (): number => replyBudget - JSON.stringify(coverage).length - RESERVE;
    // Each list gets a share first, and then whatever the others left.
    for (const share of [1 / 3, 1]) {
      const fill = <One>(shown: One[], all: One[]): One[] =>
        all.slice(0, shown.length + countFitting(all.slice(shown.length), room() * share));
      coverage.never_called = fill(coverage.never_called, never);
      coverage.called = fill(coverage.called, called);
      coverage.not_wrapped = fill(coverage.not_wrapped, unwrapped);
    }
    const cuts = (["called", "never_called", "not_wrapped"] as const)
      .filter((list) => coverage[list].length < coverage[`${list}_count`])
      .map((list) => `${list} lists ${coverage[list].length} of ${coverage[`${list}_count`]}`);
    if (cuts.length > 0) notes.push(`${cuts.join(", ")}; filter by file for the rest.`);
    return { ...coverage, note: notes.join(" ") };
  });
}

/** The `file` records of the span's last run that has any. */
export function listedSources(trace: Trace, span: Span): FileSurvey[] {
  const offsets = trace.runsIn(span).findLast((run) => run.files.length > 0)?.files ?? [];
  const rowsOf = (list: unknown): unknown[][] =>
    Array.isArray(list) ? list.filter(Array.isArray) : [];
  return offsets.map((offset) => {
    const { file, wrapped, unwrapped } = trace.lines.at(offset).other;
    return {
      file: asText(file),
      wrapped: rowsOf(wrapped).map(([name, line]) => [asText(name), Number(line) || 0]),
      unwrapped: rowsOf(unwrapped)
        .map(([name, line, reason]) => [asText(name), Number(line) || 0, asText(reason)]),
    };
  });
}

/** The functions that the span could not show: not wrapped, or given up by their runtime. */
export function notWrapped(trace: Trace, span: Span, files: FileSurvey[]): Coverage["not_wrapped"] {
  return [
    ...files.flatMap(({ file, unwrapped }) =>
      unwrapped.map(([name, line, reason]) => ({ name, file, line, reason }))
    ),
    ...notObserved(trace, span, files),
  ];
}

/** The wrapped functions that may have run unseen. A gap without a name stands for its whole file. */
export function notObserved(
  trace: Trace,
  span: Span,
  files: FileSurvey[],
): Coverage["not_wrapped"] {
  return unrecordableFunctions(trace, span).flatMap((gap) =>
    gap.name ? [gap] : files.filter(({ file }) => file === gap.file)
      .flatMap(({ wrapped }) => wrapped.map(([name, line]) => ({ ...gap, name, line })))
  );
}

/** The wrapped functions of which the span holds no call. */
export async function neverCalled(
  trace: Trace,
  span: Span,
  files: FileSurvey[],
): Promise<SourceFunction[]> {
  if (files.length === 0) return [];
  const { all } = trace.index.definitions;
  const ran = new Uint8Array(all.length);
  await trace.eachCall(span, (call) => void (ran[call.definition] = 1));
  for (const definition of unrecordedByDefinition(trace, span).keys()) ran[definition] = 1;
  const identity = ({ name, file }: SourceFunction): string => identityOf(name, file);
  const called = Map.groupBy(all.filter((_, number) => ran[number] === 1), identity);
  const unseen = new Set(unrecordableFunctions(trace, span).map(identity));
  const wrapped = files.flatMap(({ file, wrapped }) =>
    wrapped.map(([name, line]): SourceFunction => ({ name, file, line }))
  ).filter((one) => !unseen.has(identity(one)) && !unseen.has(identityOf("", one.file)));
  // A macro can make several functions of one definition, under names that the source does not have.
  const listed = new Set(wrapped.map(identity));
  const generated = new Set(
    [...called].flatMap(([key, calls]) => listed.has(key) ? [] : calls)
      .map(({ file, line }) => `${line} ${file}`),
  );
  return [...Map.groupBy(wrapped, identity)].flatMap(([key, overloads]) => {
    // The earlier tool's traces name no files.
    const calls = called.get(key) ?? called.get(identityOf(overloads[0].name, null));
    if (calls === undefined) {
      return overloads.filter(({ file, line }) => !generated.has(`${line} ${file}`));
    }
    // Overloads are told apart by their lines, unless the file has been edited since.
    const isCurrent = calls.every((call) => overloads.some(({ line }) => line === call.line));
    return overloads.filter(({ line }) => isCurrent && !calls.some((call) => call.line === line));
  });
}
