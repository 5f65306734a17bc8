import { refusals } from "../../refusal.ts";
import { Windows } from "../../trace/index/windows.ts";
import { describeGaps } from "../../trace/query/gaps.ts";
import { withTrace } from "../../trace/index/open.ts";
import { plural } from "../../system/phrases.ts";
import { Layout } from "../../trace/query/layout.ts";
import type { RunChoice } from "../../trace/index/trace.ts";
import { chromeTrace } from "./chrome.ts";
import { Collector } from "./collector.ts";
import { type Batch, otlpBatches } from "./otlp.ts";
import { checkOutput, writeOutput } from "./output_file.ts";

/** What to export, and where to. */
export interface ExportRequest {
  format: "chrome" | "otlp";
  output?: string;
  endpoint?: string;
  header?: string[];
  service?: string;
  minimal?: boolean;
  batch_size: number;
  retry_for: number;
  run?: RunChoice;
  test?: string;
}

/** What was exported. */
export interface Exported {
  path: string;
  format: "chrome" | "otlp";
  calls: number;
  in_flight_count: number;
  malformed: number;
  output?: string;
  bytes?: number;
  endpoint?: string;
  sent?: number;
  rejected?: number;
  retries?: number;
  note: string;
}

/** Writes a trace's calls in another tool's format, sends them to a collector, or both. */
export function exportTrace(
  path: string,
  request: ExportRequest,
  { signal, progress }: { signal?: AbortSignal; progress?(message: string): void },
): Promise<Exported> {
  const { format, endpoint, minimal = false } = request;
  if (endpoint !== undefined && format !== "otlp") throw refusals.formatNotSent();
  if (format !== "otlp" && request.output === undefined) throw refusals.noOutput();
  const collector = endpoint === undefined && request.output !== undefined
    ? undefined
    : new Collector(endpoint, request.header ?? [], request.retry_for);
  return withTrace(path, signal, async (trace) => {
    const output = request.output && checkOutput(request.output, trace.path, format);
    const span = trace.span(request.run, request.test);
    const layout = new Layout(await Windows.of(trace, span)), calls = layout.windows.size;
    // A first pass finds the lanes and the ends of long calls, which the output needs beforehand.
    for await (const _ of layout.place());
    const notes = describeGaps(trace, span);
    if (layout.undated > 0) {
      notes.push(`${plural(layout.undated, "call")} without a date: placed by uptime or order.`);
    }
    const origin = layout.origin || originByFile(layout);
    const batches = (): AsyncIterable<Batch> =>
      otlpBatches(layout, { ...request, minimal, origin, batchSize: request.batch_size });
    const parts = format === "chrome" ? chromeTrace(layout, notes, minimal) : bodies(batches());
    const written = output ? { output, bytes: await writeOutput(output, parts, signal) } : {};
    for await (const batch of collector ? batches() : []) {
      await collector!.send(batch, signal);
      progress?.(`Sent ${collector!.sent} of ${calls} spans`);
    }
    if (collector?.rejected) {
      notes.push(`The collector rejected ${plural(collector.rejected, "span")}.`);
    }
    if (collector?.warning) notes.push(`The collector says: ${collector.warning}`);
    return {
      path: trace.path,
      format,
      calls,
      in_flight_count: layout.inFlight,
      malformed: trace.malformed,
      ...written,
      ...collector && {
        endpoint: collector.address,
        sent: collector.sent,
        rejected: collector.rejected,
        retries: collector.retries,
      },
      note: notes.join(" "),
    };
  });
}

async function* bodies(batches: AsyncIterable<Batch>): AsyncGenerator<string> {
  for await (const { body } of batches) yield body;
}

/** A span must have a date, so a trace without any is taken to end when its file last changed. */
function originByFile({ trace, runs }: Layout): number {
  const changed = trace.lines.file.statSync().mtime ?? new Date();
  const length = [...runs.values()].reduce((last, { end }) => Math.max(last, end), 0);
  return Math.round(changed.getTime() * 1000 - length);
}
