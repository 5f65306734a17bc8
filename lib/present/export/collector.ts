import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { refusals } from "../../refusal.ts";
import { printable } from "../../system/printable.ts";
import { clip } from "../../system/phrases.ts";
import { VERSION } from "../../version.ts";
import { exporterSetting, hasTracesEndpoint, pairsOf } from "./otel_variables.ts";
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

function checkedUrl(endpoint: string): URL {
  if (/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint)) return new URL(endpoint);
  throw refusals.endpointIsNoUrl();
}

function endpointOfEnvironment(): string {
  const endpoint = exporterSetting("ENDPOINT");
  if (endpoint && exporterSetting("PROTOCOL")?.toLowerCase() !== "grpc") return endpoint;
  throw endpoint ? refusals.grpcEndpoint() : refusals.noEndpoint();
}

/** In milliseconds. The specification lets 0 mean no limit, and has a bad value ignored. */
function timeLimit(): number {
  const limit = Number(exporterSetting("TIMEOUT"));
  return limit >= 0 ? Math.min(limit || Infinity, 2 ** 31 - 1) : ANSWER_WITHIN_MS;
}

function tlsFiles(): Parameters<typeof Deno.createHttpClient>[0] | undefined {
  const [authority, cert, key] = ["CERTIFICATE", "CLIENT_CERTIFICATE", "CLIENT_KEY"]
    .map(exporterSetting).map((path) => path && Deno.readTextFileSync(path));
  return authority || cert ? { caCerts: authority ? [authority] : [], cert, key } : undefined;
}

/** Sends batches to one OTLP/HTTP endpoint, and keeps count. */
export class Collector {
  sent: number = 0;
  /** Spans of accepted batches that the collector said it dropped. */
  rejected: number = 0;
  retries: number = 0;
  /** The collector's last word on a batch that it accepted. */
  warning: string = "";
  #url: URL;
  readonly #headers = new Headers({
    "content-type": "application/json",
    "user-agent": `ouroboros/${VERSION}`,
  });
  readonly #isGzipped = exporterSetting("COMPRESSION")?.toLowerCase() === "gzip";
  readonly #answerWithinMs = timeLimit();
  readonly #tls = tlsFiles();
  /** A given endpoint with a path, in case it is a whole URL and no base. */
  #asGiven?: URL;

  /**
   * Without `endpoint`, the environment names it. `headers` are `name=value`. A batch is tried
   * again for `patience` seconds.
   */
  constructor(endpoint: string | undefined, headers: string[], readonly patience: number) {
    const given = checkedUrl(endpoint ?? endpointOfEnvironment());
    const isWhole = endpoint ? /\/v1\/traces\/?$/.test(given.pathname) : hasTracesEndpoint();
    this.#url = new URL(given);
    if (!isWhole) this.#url.pathname = given.pathname.replace(/\/?$/, "/v1/traces");
    if (!isWhole && endpoint && given.pathname !== "/") this.#asGiven = given;
    if (this.#isGzipped) this.#headers.set("content-encoding", "gzip");
    const own = headers.map((header) => /^([^=:]+)[=:](.*)$/.exec(header)?.slice(1) ?? ["", ""]);
    for (const [name, value] of [...pairsOf(exporterSetting("HEADERS")), ...own]) {
      try {
        this.#headers.set(name.trim(), value);
      } catch {
        // The header is not repeated, as it is likely a secret.
        throw refusals.invalidHeader();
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
        throw refusals.collectorFailed(this.address, failure, tries, this.sent - this.rejected);
      }
      this.retries++;
      await sleep(wait, undefined, { signal });
    }
  }

  async #post(batch: Batch, signal: AbortSignal | undefined): Promise<Failure | undefined> {
    signal?.throwIfAborted();
    const request = new AbortController();
    const abort = (): void => request.abort(new Error("timed out"));
    const timer = setTimeout(abort, this.#answerWithinMs);
    const client = this.#tls && Deno.createHttpClient(this.#tls);
    signal?.addEventListener("abort", abort);
    try {
      const response = await fetch(this.#url, {
        method: "POST",
        headers: this.#headers,
        body: this.#isGzipped ? new Uint8Array(gzipSync(batch.body)) : batch.body,
        client,
        // Recorded values go to the address that was given and to no other.
        redirect: "manual",
        signal: request.signal,
      });
      const body = await response.text(), asGiven = this.#asGiven;
      if (!RETRYABLE.includes(response.status)) this.#asGiven = undefined;
      if (!asGiven || ![404, 405].includes(response.status)) {
        return this.#judge(batch, response, body);
      }
      this.#url = asGiven;
      return await this.#post(batch, signal);
    } catch (error) {
      signal?.throwIfAborted();
      const { message } = ((error as Error).cause ?? error) as Error;
      return { cause: `did not answer: ${message.split(": ").at(-1)}`, mayRetry: true };
    } finally {
      clearTimeout(timer);
      client?.close();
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
