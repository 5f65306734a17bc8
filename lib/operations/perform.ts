import * as z from "zod";
import { Refusal } from "../refusal.ts";
import { head, headAndTail } from "../system/head_and_tail.ts";
import type { Context, Operation } from "./operation.ts";

/** What every adapter hands back. A text reply has its text in `text`. */
export type Reply = { ok: true; [field: string]: unknown } | { ok: false; error: string };

/** Whether an operation answers in text rather than in fields. */
export function repliesInText(operation: Operation): boolean {
  return operation.output instanceof z.ZodString;
}

/** A message may quote an argument of any length. */
function brief(message: string): string {
  return headAndTail(message.replace(/\S{1000,}/g, (word) => `${head(word, 200)}…`), 8000);
}

/** The input with defaults filled in, or what is wrong with it. */
export function checkInput(
  operation: Pick<Operation, "name" | "input">,
  input: unknown,
): Record<string, unknown> | string {
  // Clients often send null for an argument that they leave out.
  const given = Object.entries(input ?? {}).filter(([, value]) => value !== null);
  const checked = operation.input.strict().safeParse(Object.fromEntries(given));
  if (checked.success) return checked.data;
  const faults = checked.error.issues.map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message
  );
  return `${brief(faults.join("; "))}. ${operation.name} takes ${
    Object.keys(operation.input.shape).join(", ") || "no arguments"
  }.`;
}

/** What to tell the user of something thrown. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.name === "AbortError") return "The request was cancelled.";
  // A system error already names the path and the cause.
  if (error instanceof Refusal || "code" in error || error.name in Deno.errors) {
    return brief(error.message);
  }
  return `Ouroboros failed, which is a bug worth reporting: ${error.stack ?? error.message}`;
}

/** Runs an operation on unchecked input. It never throws. */
export async function perform(
  operation: Operation,
  input: unknown,
  context: Context = {},
): Promise<Reply> {
  const checked = checkInput(operation, input);
  if (typeof checked === "string") return { ok: false, error: checked };
  try {
    const reply = await operation.run(checked, context);
    return typeof reply === "string" ? { ok: true, text: reply } : { ok: true, ...reply };
  } catch (error) {
    return { ok: false, error: describeFailure(error) };
  }
}
