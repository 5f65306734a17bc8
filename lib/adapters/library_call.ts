import { perform } from "../operations/perform.ts";
import { OPERATIONS } from "../operations/table.ts";
import type { Policy } from "../process/policy.ts";

/** A reply, or a failure that names its cause and remedy. No function of the library throws. */
export type Result<Reply> = ({ ok: true } & Reply) | { ok: false; error: string };

/** What a caller can give any function besides its arguments. */
export interface Options {
  /** Ends the work early, with any command that it started. */
  signal?: AbortSignal;
  /** Gets a short message now and then during long work. */
  progress?: (message: string) => void;
  /** Loosens the confinement of commands. */
  policy?: Policy;
}

/** Performs the operation of that name. */
export function callOperation<Reply>(
  name: string,
  input: object,
  { signal, progress, policy }: Options = {},
): Promise<Result<Reply>> {
  const operation = OPERATIONS.find((each) => each.name === name)!;
  return perform(operation, input, { signal, progress, policy }) as Promise<Result<Reply>>;
}
