import type { Call } from "../../trace/index/call.ts";
import { splitFailure } from "../../trace/index/failures.ts";
import type { Trace } from "../../trace/index/trace.ts";
import { hashBytes } from "../../trace/scan/hash.ts";
import type { Layout, Placed } from "../../trace/query/layout.ts";
import { VERSION } from "../../version.ts";
import { textOfCall } from "./call_text.ts";
import { resourceAttributes } from "./otel_variables.ts";

/** A batch ends at this length, well under the 4 MiB that collectors take by default. */
const BATCH_LENGTH = 1 << 20;
const [KIND_INTERNAL, STATUS_ERROR] = [1, 2];
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** How calls become spans. */
export interface SpanOptions {
  service?: string;
  minimal: boolean;
  batchSize: number;
  /** Microseconds since 1970 at the layout's zero. */
  origin: number;
}

/** One `ExportTraceServiceRequest` in OTLP's JSON encoding, on one line. */
export interface Batch {
  body: string;
  spans: number;
}

/** One span a call. Each root call begins an OpenTelemetry trace of its own. */
export async function* otlpBatches(layout: Layout, options: SpanOptions): AsyncGenerator<Batch> {
  const resource = JSON.stringify({
    attributes: resourceAttributes(options.service).map((pair) => text(...pair)),
  });
  const scope = JSON.stringify({ name: "ouroboros", version: VERSION });
  let spans: string[] = [];
  let length = 0;
  for await (const placed of layout.replay()) {
    for (const one of placed) {
      const span = JSON.stringify(spanOf(layout.trace, one, options));
      const isLast = one.row + 1 === layout.windows.size;
      length += span.length;
      if (spans.push(span) < options.batchSize && length < BATCH_LENGTH && !isLast) continue;
      const scoped = `{"scope":${scope},"spans":[${spans.join(",")}]}`;
      const body = `{"resourceSpans":[{"resource":${resource},"scopeSpans":[${scoped}]}]}\n`;
      yield { body, spans: spans.length };
      [spans, length] = [[], 0];
    }
  }
}

function spanOf(trace: Trace, placed: Placed, options: SpanOptions): object {
  const { call, parent, root = placed } = placed;
  const [traceId, parentSpanId] = [idOf(root.call, 16), parent && idOf(parent.call, 8)];
  const { name, file, line } = trace.definitionOf(call);
  const { id, thread, named, outcome } = textOfCall(trace, call);
  const end = nanoseconds(options.origin, placed.end);
  const attributes: object[] = [
    text("code.function.name", name),
    text("ouroboros.call_id", id),
    text("ouroboros.outcome", call.outcome),
  ];
  if (file !== null) attributes.push(text("code.file.path", file));
  if (line !== null) attributes.push({ key: "code.line.number", value: { intValue: `${line}` } });
  if (thread !== "") attributes.push(text("thread.name", thread));
  if (call.late) attributes.push({ key: "ouroboros.late", value: { boolValue: true } });
  if (!Number.isNaN(call.duration)) {
    attributes.push({ key: "ouroboros.seconds", value: { doubleValue: call.duration } });
  }
  if (!options.minimal) {
    for (const [key, value] of named) attributes.push(text(`ouroboros.arguments.${key}`, value));
    if (call.outcome === "result") attributes.push(text("ouroboros.result", outcome));
  }
  const span = {
    traceId,
    spanId: idOf(call, 8),
    parentSpanId,
    name: name.toWellFormed(),
    kind: KIND_INTERNAL,
    startTimeUnixNano: nanoseconds(options.origin, placed.start),
    endTimeUnixNano: end,
    attributes,
  };
  if (call.outcome !== "raised") return span;
  const shown = options.minimal ? splitFailure(outcome)[0] : outcome;
  const [type, message] = splitFailure(shown);
  const about = [text("exception.type", type), text("exception.message", message)];
  return {
    ...span,
    events: [{ timeUnixNano: end, name: "exception", attributes: about }],
    status: { code: STATUS_ERROR, message: shown.toWellFormed() },
  };
}

/** Protobuf refuses a whole batch for half a surrogate pair. */
function text(key: string, value: string): object {
  return { key: key.toWellFormed(), value: { stringValue: value.toWellFormed() } };
}

function nanoseconds(origin: number, offset: number): string {
  return `${BigInt(origin) * 1000n + BigInt(Math.round(offset * 1000))}`;
}

const identity = new Float64Array(2);
const identityBytes = new Uint8Array(identity.buffer);

/** An id in hexadecimal that depends on the call alone, so a second export repeats it. */
function idOf(call: Call, bytes: number): string {
  identity[0] = call.key;
  identity[1] = call.started || 0;
  let id = "";
  for (let seed = bytes; id.length < bytes * 2; seed++) {
    const word = hashBytes(identityBytes, 0, identityBytes.length, seed);
    id += HEX[word >>> 24] + HEX[word >>> 16 & 255] + HEX[word >>> 8 & 255] + HEX[word & 255];
  }
  return id;
}
