// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import type { Context } from "../../lib/operations/operation.ts";
import { perform } from "../../lib/operations/perform.ts";
import { OPERATIONS } from "../../lib/operations/table.ts";

/** Performs an operation by its MCP name, in this process. */
export function call(name: string, input: object = {}, context: Context = {}): Promise<any> {
  return perform(OPERATIONS.find((operation) => operation.name === name)!, input, context);
}

/** Like `call`, for one that must succeed with a reply that fits its schema. */
export async function ok(name: string, input: object = {}, context: Context = {}): Promise<any> {
  const reply = await call(name, input, context);
  assert.equal(reply.ok, true, reply.error);
  const { output } = OPERATIONS.find((operation) => operation.name === name)!;
  output.parse("shape" in output ? reply : reply.text);
  return reply;
}

/** Like `call`, for one that must fail with a message that matches. */
export async function refused(name: string, input: object, message: RegExp, context: Context = {}) {
  const reply = await call(name, input, context);
  assert.equal(reply.ok, false, JSON.stringify(reply));
  assert.match(reply.error, message);
}
