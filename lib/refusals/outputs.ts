import { plural } from "../system/phrases.ts";
import type { Entry } from "./entry.ts";

/** Refusals to write a report or an export, or to send one. */
export const outputs = {
  noOutput: () => ["There is nowhere to export to.", "Give an output file."],
  noEndpoint: () => [
    "There is nowhere to export to.",
    "Give an output file or an OTLP endpoint, or set OTEL_EXPORTER_OTLP_ENDPOINT.",
  ],
  outputIsNoFile: (path: string) => [`${path} is not a regular file.`, "Name a file as output."],
  outputIsTrace: (
    path: string,
  ) => [`${path} is a trace, and would be lost.`, "Name another file as output."],
  outputWouldBeLost: (
    path: string,
    kind: string,
  ) => [
    `${path} is not an earlier ${kind}, and would be lost.`,
    "Name another file as output, or remove this one first.",
  ],
  unwritableOutput: (
    path: string,
    why: string,
  ) => [`Cannot write ${path}: ${why}.`, "Name another place as output."],
  formatNotSent:
    () => ["Only otlp can be sent to an endpoint.", "Give that format, or an output file."],
  endpointIsNoUrl: () => [
    "endpoint is not an http or https URL.",
    "Give the collector's OTLP/HTTP address, whose port is usually 4318.",
  ],
  grpcEndpoint: () => [
    "OTEL_EXPORTER_OTLP_PROTOCOL is grpc, which is not spoken.",
    "Give an OTLP/HTTP endpoint.",
  ],
  invalidHeader: () => ["A header is not valid.", "Give each as name=value, in ASCII."],
  collectorFailed: (
    address: string,
    failure: { cause: string; mayRetry: boolean },
    tries: number,
    accepted: number,
  ) => [
    `${address} ${failure.cause} (${plural(tries, "attempt")}; ` +
    `${plural(accepted, "span")} accepted before).`,
    failure.mayRetry
      ? "Check that it serves OTLP over HTTP, not gRPC, or raise retry_for."
      : "Check the endpoint, its headers and batch_size.",
  ],
} satisfies Record<string, Entry>;
