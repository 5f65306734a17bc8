import type * as z from "zod";
import type { Policy } from "../process/policy.ts";

/** What an adapter gives an operation besides its input. */
export interface Context {
  /** Ends the work early. */
  signal?: AbortSignal;
  /** Tells the caller how long work is going. */
  progress?: (message: string) => void;
  /** Says something once that the caller should see at once, even through a pipe. */
  onNotice?: (message: string) => void;
  /** An operation that runs a command calls this as soon as it knows the trace's path. */
  onTrace?: (path: string) => void;
  /** Takes the exit status for the command line, from an operation whose reply has none. */
  onStatus?: (status: number) => void;
  /** The most characters of JSON that a reply may take. An operation that pages stops short of it. */
  replyBudget?: number;
  /** How far a command is confined. It comes from the user's flags, never from an argument. */
  policy?: Policy;
  /** A command gets the tool's own standard streams. */
  passStreams?: boolean;
  /** Seconds that a command may run when the input does not say. */
  defaultTimeout?: number;
}

/** What an operation does to the world; the MCP annotations follow from it. */
export type Effect = "reads" | "adds" | "overwrites" | "runs";

/** How an operation appears on the command line. Every other input field becomes a flag. */
export interface CommandLine<Input, Reply> {
  command: string;
  /**
   * Input fields in order. One of array type takes all the remaining words. One that is optional,
   * or in `defaults`, may be left out, even before one that may not.
   */
  positionals?: (keyof Input & string)[];
  /** The input field that is read from standard input. */
  stdin?: keyof Input & string;
  /** Single-letter flags, by input field. */
  letters?: Partial<Record<keyof Input, string>>;
  /** Flags that are not named as their input field is, such as `{ packages: "package" }`. */
  flagNames?: Partial<Record<keyof Input, string>>;
  /** Arguments of a typical call, for `--help`. */
  example: string;
  /** Values for fields that the command line may leave out. */
  defaults?: Partial<Input>;
  /** The user's own command runs with the user's own rights, unless `--confined` is given. */
  confinedOnRequest?: boolean;
  /** The reply for a person at a terminal; without it, the fields are laid out as tables. */
  render?(reply: Reply): string;
  /** What to print in place of the reply unless `--json` is given, even into a pipe. */
  raw?(reply: Reply, input: Input): string | Uint8Array | undefined;
  /** A flag that makes the command print as it goes, until it is interrupted. */
  streaming?: {
    flag: string;
    description: string;
    lines(input: Input, format: "json" | "text", context: Context): AsyncIterable<string>;
  };
}

/** One thing that the tool does, described once for the library, the command line and MCP. */
export interface Operation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject | z.ZodString = z.ZodObject | z.ZodString,
> {
  /** The MCP tool's name; in camel case, the library function's. */
  name: string;
  title: string;
  description: string;
  effect: Effect;
  /** Set on an operation that is not offered over MCP. */
  localOnly?: boolean;
  input: Input;
  /** The reply's fields besides `ok`, or a string for a text reply. */
  output: Output;
  cli: CommandLine<z.output<Input>, z.output<Output>>;
  /** How to get the rest of a reply that had to be cut. */
  whenCut?: string;
  /** Throws a `Refusal` to fail. It imports its heavy modules itself, to keep start-up short. */
  run(input: z.output<Input>, context: Context): Promise<z.output<Output>>;
}

/** Checks an operation against its own schemas, then widens it for the table. */
export function defineOperation<
  Input extends z.ZodObject,
  Output extends z.ZodObject | z.ZodString,
>(
  operation: Operation<Input, Output>,
): Operation {
  return operation as unknown as Operation;
}
