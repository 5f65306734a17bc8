import { printable } from "../system/printable.ts";
import { showPlace, showRecord } from "../present/call_phrases.ts";
import { plural, showDuration } from "../system/phrases.ts";
import type { Coverage, InFlight, Page, Stats } from "../trace/query/replies.ts";

/** A page of calls, for a person at a terminal. */
export function renderPage(page: Page): string {
  const rows = page.records.map((record) => [
    String(record.index),
    record.duration === null ? "" : showDuration(record.duration),
    record.call_id,
    showRecord(record),
  ]);
  return paragraphs([
    page.lines ?? table(["#", "TIME", "ID", "CALL"], 2, rows),
    inFlightTable(page),
    [
      `${page.returned} shown of ${page.matched} matching, ` +
      `${plural(page.calls_parsed, "completed call")} in all.`,
      page.next_cursor === null ? "" : `Next page: --cursor ${page.next_cursor}`,
      page.note,
    ],
  ]);
}

/** Statistics, for a person at a terminal. */
export function renderStats(stats: Stats): string {
  const functions = stats.by_function.map((one) => [
    `${one.count}${one.count_is_lower_bound ? "+" : ""}`,
    String(one.raised),
    ...(["total", "mean", "max"] as const)
      .map((key) => one.duration_seconds ? showDuration(one.duration_seconds[key]) : ""),
    one.name,
    showPlace(one),
  ]);
  const threads = stats.by_thread.map((one) => [`${one.count}`, `${one.functions}`, one.thread]);
  return paragraphs([
    table(["CALLS", "RAISED", "TOTAL", "MEAN", "MAX", "FUNCTION", "FILE"], 5, functions),
    threads.length > 1 ? table(["CALLS", "FUNCTIONS", "THREAD"], 2, threads) : [],
    inFlightTable(stats),
    [
      `${plural(stats.total_calls, "call")} of ${plural(stats.function_count, "function")}` +
      (stats.timespan ? `, begun within ${showDuration(stats.timespan.seconds)}.` : "."),
      stats.note,
    ],
  ]);
}

/** What `trace_coverage` found, for a person at a terminal. */
export function renderCoverage(coverage: Coverage): string {
  const { called, never_called: never, not_wrapped: unwrapped, note } = coverage;
  return paragraphs([
    table(["CALLS", "CALLED", "FILE"], 1, called.map((f) => [`${f.count}`, f.name, showPlace(f)])),
    table(["NEVER CALLED", "FILE"], 0, never.map((f) => [f.name, showPlace(f)])),
    table(
      ["NOT WRAPPED", "FILE", "WHY"],
      0,
      unwrapped.map((f) => [f.name, showPlace(f), f.reason]),
    ),
    [note],
  ]);
}

function inFlightTable({ in_flight: items }: InFlight): string[] {
  const rows = items.map((one) => [one.thread, one.call_id, showRecord(one)]);
  return table(["THREAD", "ID", "IN FLIGHT"], 0, rows);
}

/** Lines up rows under a header; the first `numeric` columns go to the right. */
function table(header: string[], numeric: number, rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const cells = [header, ...rows].map((row) => row.map(printable));
  const widths = header.map((_, column) =>
    Math.min(48, cells.reduce((widest, row) => Math.max(widest, row[column].length), 0))
  );
  return cells.map((row) =>
    row.map((cell, at) => at < numeric ? cell.padStart(widths[at]) : cell.padEnd(widths[at]))
      .join("  ").trimEnd()
  );
}

function paragraphs(groups: string[][]): string {
  return groups.map((lines) => lines.filter(Boolean).map(printable).join("\n"))
    .filter(Boolean).join("\n\n");
}
