import type { Context, Operation } from "../operations/operation.ts";
import { checkInput, describeFailure, perform, repliesInText } from "../operations/perform.ts";
import { printable } from "../system/printable.ts";
import { writeAll } from "../system/streams.ts";
import { EXIT_FAILED, EXIT_USAGE } from "./exit_status.ts";
import { policyFrom } from "./flags.ts";
import { renderFields } from "./render.ts";

const CLEAR_LINE = "\r\x1b[K";

function print(stream: typeof Deno.stdout | typeof Deno.stderr, text: string): Promise<boolean> {
  return writeAll(stream, text === "" || text.endsWith("\n") ? text : `${text}\n`);
}

/** A status line on a terminal's standard error; an empty message clears it. */
function statusLine(): (message: string) => void {
  let shownAt = performance.now();
  if (!Deno.stderr.isTerminal()) return () => {};
  return (message) => {
    if (message && performance.now() - shownAt < 100) return;
    shownAt = performance.now();
    Deno.stderr.writeSync(new TextEncoder().encode(CLEAR_LINE + printable(message)));
  };
}

async function fail(error: string, asJson: boolean): Promise<number> {
  if (asJson) await print(Deno.stdout, JSON.stringify({ ok: false, error }));
  else await print(Deno.stderr, `error: ${error.split("\n").map(printable).join("\n")}`);
  return EXIT_FAILED;
}

async function stream(lines: AsyncIterable<string>, asJson: boolean): Promise<number> {
  try {
    for await (const line of lines) if (!(await print(Deno.stdout, line))) break;
    return 0;
  } catch (error) {
    return await fail(describeFailure(error), asJson);
  }
}

/** Performs an operation for the command line: prints the reply and gives the exit status. */
export async function performCommand(
  operation: Operation,
  given: Record<string, unknown>,
  flags: Record<string, unknown>,
): Promise<number> {
  const { cli } = operation;
  const input = checkInput(operation, cli.stdin ? { ...given, [cli.stdin]: "" } : given);
  if (typeof input === "string") {
    await print(Deno.stderr, `error: ${printable(input)}\n(add --help for usage)`);
    return EXIT_USAGE;
  }
  if (cli.stdin) {
    input[cli.stdin] = new Uint8Array(await new Response(Deno.stdin.readable).arrayBuffer());
  }

  const wantsJson = flags.json === true;
  const asJson = wantsJson || !Deno.stdout.isTerminal();
  const givesCommandReply = operation.effect === "runs" && !repliesInText(operation);
  let status = 0;
  const progress = statusLine();
  const onNotice = (message: string): void => {
    progress("");
    console.error("%s", printable(message));
  };
  const context: Context = {
    progress,
    policy: policyFrom(flags, cli.confinedOnRequest),
    passStreams: givesCommandReply && !wantsJson,
    onStatus: (code) => status = code,
    onNotice,
    onTrace: (path) => onNotice(`trace: ${path}`),
  };
  if (cli.streaming && flags[cli.streaming.flag]) {
    return await stream(cli.streaming.lines(input, asJson ? "json" : "text", context), asJson);
  }

  const reply = await perform(operation, input, context);
  progress("");
  if (!reply.ok) return await fail(reply.error, asJson);

  const { ok: _, ...fields } = reply;
  const raw = wantsJson ? undefined : cli.raw?.(fields, input);
  if (raw !== undefined) await writeAll(Deno.stdout, raw);
  else if (context.passStreams) await print(Deno.stderr, cli.render?.(fields) ?? "");
  else if (repliesInText(operation) && !wantsJson) await print(Deno.stdout, String(reply.text));
  else if (asJson) await print(Deno.stdout, JSON.stringify(reply));
  else await print(Deno.stdout, cli.render?.(fields) ?? renderFields(fields));
  return givesCommandReply ? Number(reply.returncode) : status;
}
