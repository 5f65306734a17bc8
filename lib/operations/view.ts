import * as z from "zod";
import { defineOperation, type Operation } from "./operation.ts";
import { chosenRun, filters, latestRun, tracePath } from "./trace_schemas.ts";

const counts = {
  path: z.string(),
  calls: z.number(),
  in_flight_count: z.number(),
  malformed: z.number(),
};

const traceReport = defineOperation({
  name: "trace_report",
  title: "Write a trace as a web page",
  description: "One self-contained HTML page that works offline: failed tests and their " +
    "suspects, each call's source with values, the call tree, the functions and a timeline.",
  effect: "overwrites",
  localOnly: true,
  input: z.object({
    path: tracePath,
    output: z.string().min(1).describe("The page to write"),
    root: z.string().optional().describe("Source wrapped in place; default round the trace"),
    run: filters.run,
    test: filters.test,
  }),
  output: z.object({
    ...counts,
    raised: z.number(),
    folded: z.number(),
    output: z.string(),
    bytes: z.number(),
    note: z.string(),
  }),
  cli: {
    command: "report",
    positionals: ["path"],
    defaults: latestRun,
    letters: { output: "o" },
    example: "debug.info --output report.html",
  },
  async run({ path, output, root, run, test }, { signal }) {
    const { writeReport } = await import("../present/report/report.ts");
    const { sourcesForCoverage } = await import("./trace_sources.ts");
    const { findingsIn } = await import("../present/report/verdict.ts");
    const { withTrace } = await import("../trace/index/open.ts");
    return withTrace(path, signal, async (trace) => {
      const span = trace.span(chosenRun(run), test);
      return writeReport(trace, output, {
        span,
        findings: await findingsIn(trace, span, test),
        sources: (trace, listed) => sourcesForCoverage(trace, listed, root),
      });
    });
  },
});

const format = z.enum(["chrome", "otlp"]);

const traceExport = defineOperation({
  name: "trace_export",
  title: "Export a trace to other tools",
  description: "Chrome trace events for Perfetto and speedscope, or OpenTelemetry spans, " +
    "written to a file or sent to a collector.",
  effect: "overwrites",
  localOnly: true,
  input: z.object({
    path: tracePath,
    format: format.describe("Chrome trace events, or OTLP spans"),
    output: z.string().min(1).optional().describe("The file to write"),
    run: filters.run,
    test: filters.test,
    minimal: z.boolean().optional().describe("Leave out arguments, results and messages"),
    service: z.string().min(1).optional().describe(
      "service.name of the spans; else OTEL_SERVICE_NAME",
    ),
    endpoint: z.string().optional().describe("URL of an OTLP/HTTP collector to send the spans to"),
    header: z.array(z.string()).optional().describe("name=value to send with each request"),
    batch_size: z.number().int().min(1).default(512).describe("Most spans in a request or line."),
    retry_for: z.number().min(0).max(86_400).default(30).describe("Seconds to retry a request."),
  }),
  output: z.object({
    ...counts,
    format,
    output: z.string().optional(),
    bytes: z.number().optional(),
    endpoint: z.string().optional(),
    sent: z.number().optional(),
    rejected: z.number().optional(),
    retries: z.number().optional(),
    note: z.string(),
  }),
  cli: {
    command: "export",
    positionals: ["path"],
    defaults: latestRun,
    letters: { output: "o" },
    example: "debug.info --format chrome --output trace.json",
  },
  async run({ path, run, ...request }, context) {
    const { exportTrace } = await import("../present/export/export.ts");
    return exportTrace(path, { ...request, run: chosenRun(run) }, context);
  },
});

/** The operations that show a trace to a person, or hand it to another tool. */
export const viewOperations: Operation[] = [traceReport, traceExport];
