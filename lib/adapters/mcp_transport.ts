// The SDK's own stdio transport ends at a long request, and drops answers when input closes.
import {
  deserializeMessage,
  type JSONRPCMessage,
  ProtocolErrorCode,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import { Buffer } from "node:buffer";
import { headAndTail } from "../system/head_and_tail.ts";
import { writeAll } from "../system/streams.ts";

const REQUEST_LIMIT = 10 * 1024 * 1024;
const TOO_LONG =
  "The request is over the limit of 10 MiB. Put the text in a file, and give its path.";

/** How much of each end of a long request is searched for its id, which precedes or follows `params`. */
const END_BYTES = 1024;
const ID = String.raw`"id"\s*:\s*(-?\d+|"(?:[^"\\\x00-\x1f]|\\["\\/])*")`;
const FIRST_ID = new RegExp(String.raw`^\s*\{[^{]*?${ID}`);
const LAST_ID = new RegExp(String.raw`${ID}[^{}]*\}\s*$`);

function idOf(line: string): RequestId | undefined {
  const found = FIRST_ID.exec(line.slice(0, END_BYTES)) ?? LAST_ID.exec(line.slice(-END_BYTES));
  return found ? found[1][0] === '"' ? JSON.parse(found[1]) : Number(found[1]) : undefined;
}

/** The lines of a stream. Of one past the limit, only the two ends are kept. */
async function* linesOf(
  stream: AsyncIterable<Uint8Array>,
): AsyncGenerator<{ text: string; isCut: boolean }> {
  let parts: Uint8Array[] = [], size = 0;
  const line = (): { text: string; isCut: boolean } => ({
    text: Buffer.concat(parts).toString(),
    isCut: size > REQUEST_LIMIT,
  });
  for await (let chunk of stream) {
    while (chunk.length) {
      const end = chunk.indexOf(10) + 1 || chunk.length;
      parts.push(chunk.subarray(0, end));
      if ((size += end) > REQUEST_LIMIT) {
        const whole = Buffer.concat(parts);
        parts = [whole.subarray(0, END_BYTES), whole.subarray(-END_BYTES)];
      }
      if (chunk[end - 1] === 10) {
        yield line();
        [parts, size] = [[], 0];
      }
      chunk = chunk.subarray(end);
    }
  }
  yield line();
}

/** MCP on standard input and output. It stays open when the input ends. */
export class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  readonly #unanswered = new Set<unknown>();
  readonly #onEnd: (side: "input" | "output") => void;
  #written: Promise<unknown> = Promise.resolve();

  constructor(onEnd: (side: "input" | "output") => void) {
    this.#onEnd = onEnd;
  }

  /** Whether every request has had its answer. */
  get isIdle(): boolean {
    return this.#unanswered.size === 0;
  }

  start(): Promise<void> {
    const ended = (): void => this.#onEnd("input");
    this.#read().then(ended, ended);
    return Promise.resolve();
  }

  async #read(): Promise<void> {
    for await (const { text, isCut } of linesOf(Deno.stdin.readable)) {
      if (isCut) await this.#refuse(text, ProtocolErrorCode.InvalidRequest, TOO_LONG);
      else if (text.trim()) await this.#deliver(text);
    }
  }

  #deliver(text: string): void | Promise<void> {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(text);
    } catch (error) {
      return error instanceof SyntaxError
        ? this.#refuse(text, ProtocolErrorCode.ParseError, "The line is not JSON.")
        : this.#refuse(text, ProtocolErrorCode.InvalidRequest, "The line is not JSON-RPC 2.0.");
    }
    if ("method" in message) {
      // A subscription, like a cancelled request, expects no answer.
      if ("id" in message && message.method !== "subscriptions/listen") {
        this.#unanswered.add(message.id);
      } else if (message.method === "notifications/cancelled") {
        this.#unanswered.delete(message.params?.requestId);
      }
    }
    this.onmessage?.(message);
  }

  #refuse(line: string, code: number, message: string): Promise<void> {
    return this.send({ jsonrpc: "2.0", id: idOf(line), error: { code, message } });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // An error may quote the request.
    const short = "error" in message &&
      { error: { ...message.error, message: headAndTail(message.error.message, 400) } };
    const line = `${JSON.stringify({ ...message, ...short })}\n`;
    const written = this.#written.then(() => writeAll(Deno.stdout, line)).catch(() => false);
    this.#written = written;
    if (!await written) this.#onEnd("output");
    if (!("method" in message)) this.#unanswered.delete(message.id);
  }

  close(): Promise<void> {
    this.onclose?.();
    return Promise.resolve();
  }
}
