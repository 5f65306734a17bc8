import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../refusal.ts";
import { printable } from "../../system/printable.ts";
import { clip, plural } from "../../system/phrases.ts";
import { VERSION } from "../../version.ts";
import type { Batch } from "./otlp.ts";

/** The only statuses after which OTLP/HTTP allows another try. */
const RETRYABLE = [429, 502, 503, 504];
const [FIRST_WAIT_MS, LONGEST_WAIT_MS, ANSWER_WITHIN_MS] = [500, 10_000, 10_000];

/** Why one request failed. */
interface Failure {
  cause: string;
  mayRetry: boolean;
  /** What the collector asked for in `Retry-After`. */
  waitMs?: number;
}

/** Sends batches to one OTLP/HTTP endpoint, and keeps count. */
export class Collector {
  sent: number = 0;
  /** Spans of accepted batches that the collector said it dropped. */
  rejected: number = 0;
  retries: number = 0;
  /** The collector's last word on a batch that it accepted. */
  warning: string = "";
  readonly #url: URL;
  readonly #headers = new Headers({
    "content-type": "application/json",
    "user-agent": `ouroboros/${VERSION}`,
  });

  /** `headers` are `name=value`. A batch is tried again for `patience` seconds. */
  constructor(endpoint: string, headers: string[], readonly patience: number) {
    if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint)) {
      throw new Refusal(
        "endpoint is not an http or https URL. Give the collector's OTLP/HTTP address, " +
          "whose port is usually 4318.",
      );
    }
    this.#url = new URL(endpoint);
    if (this.#url.pathname === "/") this.#url.pathname = "/v1/traces";
    for (const header of headers) {
      const [, name = "", value = ""] = /^([^=:]+)[=:](.*)$/.exec(header) ?? [];
      try {
        this.#headers.set(name.trim(), value);
      } catch {
        // The header is not repeated, as it is likely a secret.
        throw new Refusal("A header is not valid. Give each as name=value, in ASCII.");
      }
    }
  }

  /** The endpoint without its password and query. */
  get address(): string {
    return this.#url.origin + this.#url.pathname;
  }

  async send(batch: Batch, signal: AbortSignal | undefined): Promise<void> {
    const deadline = Date.now() + this.patience * 1000;
    for (let tries = 1;; tries++) {
      const failure = await this.#post(batch, signal);
      if (failure === undefined) return;
      const backoff = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (tries - 1));
      const wait = failure.waitMs || backoff * (0.5 + Math.random() / 2);
      if (!failure.mayRetry || Date.now() + wait > deadline) {
        throw new Refusal(
          `${this.address} ${failure.cause} (${plural(tries, "attempt")}; ` +
            `${plural(this.sent - this.rejected, "span")} accepted before). ` +
            (failure.mayRetry
              ? "Check that it serves OTLP over HTTP, not gRPC, or raise retry_for."
              : "Check the endpoint, its headers and batch_size."),
        );
      }
      this.retries++;
      await sleep(wait, undefined, { signal });
    }
  }

  async #post(batch: Batch, signal: AbortSignal | undefined): Promise<Failure | undefined> {
    signal?.throwIfAborted();
    const request = new AbortController();
    const abort = (): void => request.abort(new Error("timed out"));
    const timer = setTimeout(abort, ANSWER_WITHIN_MS);
    signal?.addEventListener("abort", abort);
    try {
      const response = await fetch(this.#url, {
        method: "POST",
        headers: this.#headers,
        body: batch.body,
        // Recorded values go to the address that was given and to no other.
        redirect: "manual",
        signal: request.signal,
      });
      return this.#judge(batch, response, await response.text());
    } catch (error) {
      signal?.throwIfAborted();
      const { message } = ((error as Error).cause ?? error) as Error;
      return { cause: `did not answer: ${message.split(": ").at(-1)}`, mayRetry: true };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  }

  #judge(batch: Batch, { ok, status, headers }: Response, body: string): Failure | undefined {
    if (ok && headers.get("content-type")?.startsWith("text/html")) {
      return { cause: "answered with a web page, so it is not a collector", mayRetry: false };
    }
    if (!ok) {
      const after = headers.get("retry-after") ?? "";
      const waitMs = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
      return {
        cause: `answered ${status} ${printable(clip(body.trim(), 300))}`.trimEnd(),
        mayRetry: RETRYABLE.includes(status),
        waitMs: waitMs > 0 ? waitMs : undefined,
      };
    }
    const { rejectedSpans, errorMessage } = partialSuccessOf(body);
    this.sent += batch.spans;
    this.rejected += Number(rejectedSpans) || 0;
    if (errorMessage) this.warning = printable(clip(String(errorMessage), 300));
  }
}

function partialSuccessOf(body: string): { rejectedSpans?: unknown; errorMessage?: unknown } {
  try {
    return JSON.parse(body).partialSuccess ?? {};
  } catch {
    return {}; // Some collectors accept with an empty body.
  }
}
