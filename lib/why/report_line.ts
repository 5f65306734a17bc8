import type { Findings } from "../present/report/verdict.ts";
import { orRefusal, Refusal } from "../refusal.ts";
import { printable } from "../system/printable.ts";
import type { Trace } from "../trace/index/trace.ts";

/** Writes the findings as a page, and says where. Failing that, the text is still worth having. */
export async function reportLine(trace: Trace, path: string, findings: Findings): Promise<string> {
  const { writeReport } = await import("../present/report/report.ts");
  const written = await orRefusal(() =>
    writeReport(trace, path, {
      span: { start: findings.inquiry.runs[0].start, end: Infinity },
      findings,
      sources: (_, files) => Promise.resolve({ files, note: "" }),
    })
  );
  return printable(
    written instanceof Refusal ? `No report: ${written.message}` : `Report: ${written.output}`,
  );
}
