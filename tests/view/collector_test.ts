import assert from "node:assert/strict";
import { ok } from "../support/call.ts";
import { until } from "../support/cli.ts";
import { testWith } from "../support/toolchains.ts";
import { withRealTrace } from "./real_run.ts";

function freePorts() {
  const listeners = [0, 0].map((port) => Deno.listen({ hostname: "127.0.0.1", port }));
  return listeners.map((listener) => {
    listener.close();
    return listener.addr.port;
  });
}

// otel-tui is the OpenTelemetry Collector with a screen for an exporter, so it needs a terminal.
testWith(
  ["node", "otel-tui", "script"],
  "a real collector accepts the spans and shows them",
  () =>
    withRealTrace(async (path, calls) => {
      const [http, grpc] = freePorts();
      const command = "stty cols 200 rows 50; exec otel-tui --disable-internal-metrics " +
        `--host 127.0.0.1 --http ${http} --grpc ${grpc}`;
      const collector = new Deno.Command("script", {
        args: ["-qfc", command, "/dev/null"],
        env: { TERM: "xterm" },
        stdin: "piped",
        stdout: "piped",
        stderr: "null",
      }).spawn();
      let screen = "";
      const reading = (async () => {
        for await (const text of collector.stdout.pipeThrough(new TextDecoderStream())) {
          screen += text;
        }
      })();
      try {
        const endpoint = `http://127.0.0.1:${http}`;
        const reply = await ok("trace_export", {
          path,
          format: "otlp",
          endpoint,
          service: "bakery",
        });
        assert.deepEqual([reply.sent, reply.rejected], [calls.length, 0]);
        await until(() => screen.includes("bakery"));
      } finally {
        collector.kill();
        await Promise.all([collector.status, reading, collector.stdin.close()]);
      }
    }),
);
