import { perform } from "../../lib/operations/perform.ts";
import { traceOperations } from "../../lib/operations/trace.ts";
import { Refusal } from "../../lib/refusal.ts";
import type { Question } from "./questions.ts";
import { readTruth } from "./truth.ts";

/** The characters that the baseline, a digest and the reply to a query may each take. */
export const BUDGET = 8000;

/** What is added to the source, the command and the output. */
export const ARMS = ["nothing", "whole", "counted", "digest", "queries"] as const;

/** One of `ARMS`. */
export type Arm = typeof ARMS[number];

/** The line that stands for the middle of the baseline's calls. */
export const CUT = "… the middle is cut …";

/** A call of one of the tools that read a trace. */
export interface Query {
  tool: string;
  input: Record<string, unknown>;
}

/** The calls of a trace. Its other records repeat the source and the output, so they get no room. */
export function callLines(trace: string): string[] {
  return trace.split("\n").filter((line) => /^\{"p":"(in|out)"/.test(line));
}

/** As many whole lines from both ends as fit the budget. */
function clipLines(lines: string[], budget: number): string {
  if (lines.join("\n").length <= budget) return lines.join("\n");
  let room = budget - CUT.length;
  const take = (from: string[], keep: number): string[] => {
    const taken: string[] = [];
    for (const line of from) {
      if (room - line.length - 1 < keep) break;
      room -= line.length + 1;
      taken.push(line);
    }
    return taken;
  };
  const head = take(lines, room / 2);
  return [...head, CUT, ...take(lines.toReversed(), 0).reverse()].join("\n");
}

/** The baseline, which a short script could make: exact counts, then the first and last calls. */
export function countedText(trace: string): string {
  const { calls } = readTruth(trace);
  const counts = [...Map.groupBy(calls, ({ name }) => name)]
    .map(([name, own]) => `${name} ×${own.length}`).join(", ");
  const lines = calls.map(({ name, args, result, raised, isOrigin }) =>
    `${name}(${args})${raised === undefined ? ` → ${result}` : isOrigin ? ` raised ${raised}` : ""}`
      .replaceAll("\n", "\\n")
  );
  return `${counts}\n${clipLines(lines, BUDGET - counts.length - 1)}`;
}

/** Answers a query about `trace`, and no other file, as the MCP server would within the budget. */
export async function runQuery(trace: string, { tool, input }: Query): Promise<string> {
  const operation = traceOperations.find(({ name }) => name === tool);
  if (!operation || "other" in input || "root" in input) {
    return JSON.stringify({ ok: false, error: "Use one of the listed tools, on this trace." });
  }
  const reply = await perform(operation, { ...input, path: trace }, { replyBudget: BUDGET });
  if (reply.ok && typeof reply.text === "string") return reply.text;
  const text = JSON.stringify({ ...reply, path: undefined });
  if (text.length <= BUDGET) return text;
  return JSON.stringify({ ok: false, error: `The reply is too long. ${operation.whenCut}` });
}

/** The text that each arm adds. There is none for `whole` if it takes over `wholeLimit` characters. */
export async function armTexts(
  trace: string,
  wholeLimit: number,
): Promise<Record<Arm, string | undefined>> {
  const text = Deno.readTextFileSync(trace), whole = callLines(text).join("\n");
  const digest = await runQuery(trace, { tool: "trace_digest", input: { budget: BUDGET } });
  if (digest.startsWith('{"ok":false')) {
    throw new Refusal(`No digest of ${trace}: ${digest}`, "Record it again.");
  }
  return {
    nothing: "",
    whole: whole.length <= wholeLimit ? whole : undefined,
    counted: countedText(text),
    digest,
    queries: digest,
  };
}

/** The one query that the wording of a question suggests. */
export function queryFor(question: Question): Query {
  switch (question.kind) {
    case "count":
    case "called":
      return { tool: "trace_stats", input: { name: question.name } };
    case "returned":
      return { tool: "read_trace", input: { name: question.name, args: question.args, limit: 1 } };
    case "arguments":
      return { tool: "read_trace", input: { name: question.name, nth: question.nth } };
    case "raised":
      return { tool: "read_trace", input: { outcome: "raised", contains: question.exception } };
  }
}
