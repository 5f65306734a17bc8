// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { gunzipSync } from "node:zlib";
import { call, ok, refused } from "../support/call.ts";
import { ouroboros } from "../support/cli.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { additions, recordsOf, withTraceFile } from "../trace/traces.ts";
import { withRealTrace } from "./real_run.ts";

async function decoded(path: string, more = {}): Promise<any[]> {
  const { output } = await ok("trace_export", {
    path,
    format: "otlp",
    output: `${path}.otlp`,
    ...more,
  });
  const decoder = `${import.meta.dirname}/decode_otlp.py`;
  return JSON.parse(await succeed(`python-otlp "${decoder}" < "${output}"`, dirname(path)));
}

testWith(
  ["node", "python-otlp"],
  "OpenTelemetry's definitions decode the spans of a real run",
  () =>
    withRealTrace(async (path, calls) => {
      const spans = await decoded(path, { batch_size: 4, service: "shop" });
      const callOf = new Map(spans.map((span) => [span.id, span["ouroboros.call_id"]]));
      assert.deepEqual(
        spans.map((
          span,
        ) => [
          span.name,
          callOf.get(span.id),
          callOf.get(span.parent),
          span["ouroboros.result"],
          span["ouroboros.outcome"] === "in_flight",
        ]),
        calls.map(({ fn, id, pa, r, inFlight }) => [fn, id, pa, r, inFlight]),
      );
      assert.equal(new Set(spans.map(({ trace }) => trace)).size, 1);
      assert.deepEqual([spans[0].trace.length, spans[0].id.length], [32, 16]);
      const at = spans.findIndex(({ name }) => name === "parse");
      assert.partialDeepStrictEqual(spans[at], {
        "service.name": "shop",
        "code.line.number": 4,
        "ouroboros.arguments.text": '"é"',
        status: 2,
        events: [{ "exception.type": "RangeError", "exception.message": "bad é" }],
      });
      assert.ok(Math.abs(spans[at].start / 1000 - Date.parse(calls[at].t)) < 3);
      assert.ok(Math.abs(spans[at].nanoseconds - calls[at].d * 1e9) <= 125);
    }),
);

testWith(
  ["python-otlp"],
  "the Python tool's traces and broken text give valid spans",
  () =>
    withTraceFile([
      { p: "in", t: "uptime+5.001", id: "a", fn: "outer", a: "'\ud800'", k: "" },
      { p: "in", t: "uptime+5.002", id: "b", fn: "inner", a: "", k: "key=1" },
      { p: "out", id: "b", fn: "inner", r: "1", d: 0.5 },
      { p: "out", id: "a", fn: "outer", r: "1", d: 1 },
      { p: "out", id: "c", fn: "orphan", x: "Oops" },
      { p: "in", dep: 0, ci: -1, fn: "idless" },
    ], async (path) => {
      const [outer, inner, orphan, idless] = await decoded(path);
      assert.deepEqual(
        [inner.parent, inner.start - outer.start, inner["ouroboros.arguments.key"]],
        [outer.id, 1000, "1"],
      );
      assert.equal(outer["ouroboros.arguments.#1"], "'\ufffd'");
      assert.equal(new Set([outer.trace, orphan.trace, idless.trace]).size, 3);
      assert.ok(Math.abs(outer.start / 1000 - Date.now()) < 600_000);
    }),
);

type Seen = { at: number; path: string; key: string | null; body: string };

/** Runs `use` with five calls to export, and a server that gives these answers and then accepts. */
function withCollector(answers: Response[], use: (input: object, seen: Seen[]) => Promise<void>) {
  return withTraceFile(recordsOf(additions(5)), async (path) => {
    const seen: Seen[] = [];
    const server = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {} },
      async (request) => {
        const { url, headers } = request;
        seen.push({
          at: Date.now(),
          path: new URL(url).pathname,
          key: headers.get("x-key"),
          body: await request.text(),
        });
        return answers.shift() ?? Response.json({});
      },
    );
    const endpoint = `http://127.0.0.1:${server.addr.port}`;
    try {
      await use({ path, format: "otlp", endpoint, batch_size: 2 }, seen);
    } finally {
      await server.shutdown();
    }
  });
}

Deno.test("a busy collector is tried again when it asks, and a partial success is told", () =>
  withCollector([
    new Response("", { status: 429, headers: { "retry-after": "1" } }),
    Response.json({ partialSuccess: { rejectedSpans: "1", errorMessage: "too old" } }),
    new Response("", { status: 503 }),
  ], async (input, seen) => {
    const reply = await ok("trace_export", { ...input, header: ["x-key=a=b"] });
    assert.deepEqual([reply.sent, reply.rejected, reply.retries], [5, 1, 2]);
    assert.match(reply.note, /rejected 1 span.*too old/);
    assert.ok(seen[1].at - seen[0].at >= 990);
    assert.equal(seen[1].body, seen[0].body);
    assert.deepEqual(seen.map(({ body }) => body.split('"spanId"').length - 1), [2, 2, 2, 2, 1]);
    assert.ok(seen.every(({ path, key }) => path === "/v1/traces" && key === "a=b"));
  }));

Deno.test("any other answer ends the export at once, saying how far it got", async () => {
  for (const status of [400, 500, 307]) {
    const answer = new Response("no\x1b[0m", { status, headers: { location: "/elsewhere" } });
    await withCollector([Response.json({}), answer], async (input, seen) => {
      await refused(
        "trace_export",
        input,
        new RegExp(`answered ${status} no\\\\x1b.*2 spans accepted`),
      );
      assert.equal(seen.length, 2);
    });
  }
});

Deno.test("a collector that hangs up is tried until retry_for, or until cancelled", () =>
  withTraceFile(recordsOf(additions(1)), async (path) => {
    const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const hangingUp = (async () => {
      for await (const connection of listener) connection.close();
    })();
    const input = { path, format: "otlp", endpoint: `http://127.0.0.1:${listener.addr.port}` };
    await refused(
      "trace_export",
      { ...input, retry_for: 2 },
      /did not answer.*[2-9] attempts; 0 spans/,
    );
    const reply = await call("trace_export", input, { signal: AbortSignal.timeout(100) });
    assert.equal(reply.ok, false);
    listener.close();
    await hangingUp;
  }));

Deno.test("an export that cannot work is refused before anything is sent", () =>
  withCollector([], async (input, seen) => {
    await refused("trace_export", { ...input, endpoint: undefined }, /nowhere to export to/);
    await refused("trace_export", { ...input, format: "chrome" }, /Only otlp/);
    await refused("trace_export", { ...input, endpoint: "not a url" }, /not an http or https URL/);
    await refused("trace_export", { ...input, header: ["no value"] }, /name=value/);
    assert.equal(seen.length, 0);
  }));

Deno.test("an endpoint's path is a base, unless the collector has nothing below it", () =>
  withCollector([new Response("", { status: 404 })], async (input: any, seen) => {
    for (const path of ["/ingest", "/otlp/", "/otlp/v1/traces"]) {
      await ok("trace_export", { ...input, batch_size: 5, endpoint: input.endpoint + path });
    }
    assert.deepEqual(seen.map(({ path }) => path), [
      "/ingest/v1/traces",
      "/ingest",
      "/otlp/v1/traces",
      "/otlp/v1/traces",
    ]);
  }));

testWith(
  ["openssl"],
  "OpenTelemetry's standard variables hold, and flags come first",
  () =>
    withTraceFile(recordsOf(additions(1)), async (path) => {
      const [cert, key] = [`${path}.crt`, `${path}.key`];
      await succeed(
        `openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -out "${cert}" -keyout "${key}" \
       -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE`,
        dirname(path),
      );
      const seen: unknown[] = [];
      const tls = { cert: Deno.readTextFileSync(cert), key: Deno.readTextFileSync(key) };
      await using server = Deno.serve(
        { hostname: "127.0.0.1", port: 0, onListen() {}, ...tls },
        async (request) => {
          const [{ resource }] =
            JSON.parse(gunzipSync(await request.bytes()).toString()).resourceSpans;
          const values = resource.attributes.map(({ value }: any) => value.stringValue);
          seen.push([new URL(request.url).pathname, request.headers.get("x-key"), ...values]);
          return Response.json({});
        },
      );
      const origin = `https://127.0.0.1:${server.addr.port}`;
      const send = async (more: object, ...flags: string[]) => {
        const env = {
          OTEL_EXPORTER_OTLP_ENDPOINT: `${origin}/base`,
          OTEL_EXPORTER_OTLP_HEADERS: "other=1, x-key=a%20b=",
          OTEL_EXPORTER_OTLP_COMPRESSION: "gzip",
          OTEL_EXPORTER_OTLP_CERTIFICATE: cert,
          OTEL_SERVICE_NAME: "shop",
          OTEL_RESOURCE_ATTRIBUTES: "team=tills,service.name=unused",
          ...more,
        };
        return (await ouroboros(["export", path, "--format", "otlp", ...flags], { env })).stdout;
      };
      await send({});
      const whole = { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${origin}/whole` };
      await send(whole, "--service", "flag", "--header", "x-key=c");
      await send({}, "--output", `${path}.otlp`);
      assert.match(
        await send({ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }),
        /grpc, which is not spoken/,
      );
      assert.deepEqual(seen, [
        ["/base/v1/traces", "a b=", "tills", "shop"],
        ["/whole", "c", "tills", "flag"],
      ]);
    }),
);
