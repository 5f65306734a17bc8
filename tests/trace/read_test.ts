// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { traceOperations } from "../../lib/operations/trace.ts";
import { callsInFlight } from "../../lib/trace/query/in_flight.ts";
import { ok, refused } from "../support/call.ts";
import { additions, exec, recordsOf, textOf, times, withTraceFile } from "./traces.ts";

const outcomes = (page: any) => page.records.map((record: any) => record.outcome);

Deno.test("a record has every field of the interface", () =>
  withTraceFile(
    recordsOf([{
      fn: "main",
      calls: [{ fn: "total", params: ["n"], a: "2", k: "tax=0.2", r: "6" }],
    }]),
    async (path) => {
      const page = await ok("read_trace", { path: dirname(path) });
      const common = {
        cpu: null,
        thread: "1.1",
        file: "app.py",
        line: 3,
        receiver: null,
        test: null,
        call_line: null,
      };
      assert.deepEqual(page.records, [{
        ...common,
        index: 0,
        started: "2026-01-01T00:00:00.001000Z",
        call_id: "p-2",
        name: "total",
        args: "2",
        kwargs: "tax=0.2",
        outcome_kind: "result",
        outcome: "6",
        duration: 0.000002,
        parent_id: "p-1",
        params: ["n"],
        values: [{ name: "n", value: "2" }, { name: "tax", value: "0.2" }],
        changed: {},
        yielded: null,
        exit_line: null,
      }]);
      assert.deepEqual(page.in_flight, [{
        ...common,
        name: "main",
        values: [],
        call_id: "p-1",
        started: "2026-01-01T00:00:00.000000Z",
        args: "",
        kwargs: "",
        parent_id: null,
      }]);
    },
  ));

Deno.test("a BOM, CRLF, blank lines and a missing last newline change nothing", async () => {
  const text = textOf(recordsOf(additions(3)));
  const saved = [`\ufeff${text}`, text.replaceAll("\n", "\r\n"), text.replaceAll("\n", "\n \n")];
  for (const variant of [...saved, text.trimEnd()]) {
    const page = await withTraceFile(variant, (path) => ok("read_trace", { path }));
    assert.deepEqual([outcomes(page), page.malformed, page.note], [["1", "2", "3"], 0, ""]);
  }
});

Deno.test("a torn last line is malformed until the rest of it arrives", () => {
  const text = textOf(recordsOf(additions(2)));
  return withTraceFile(text.slice(0, -9), async (path) => {
    const torn = await ok("read_trace", { path });
    assert.deepEqual([torn.calls_parsed, torn.malformed, torn.in_flight_count], [1, 1, 1]);
    assert.match(torn.note, /last line is incomplete/);
    Deno.writeTextFileSync(path, text.slice(-9), { append: true });
    const whole = await ok("read_trace", { path });
    assert.deepEqual([whole.calls_parsed, whole.malformed, whole.in_flight_count], [2, 0, 0]);
  });
});

Deno.test("every reader refuses a missing trace and explains an empty one", () =>
  withTraceFile("", async (path) => {
    for (const { name } of traceOperations) {
      const other = { trace_diff: { other: path }, value_origin: { value: "1" } }[name];
      await refused(name, { path: `${path}.none`, ...other }, /Trace not found/);
      assert.match(JSON.stringify(await ok(name, { path, ...other })), /no wrapped code ran/, name);
    }
  }));

Deno.test("UTF-16 and gzip are refused by name", async () => {
  const utf16 = Buffer.from(`\ufeff${textOf(recordsOf(additions(1)))}`, "utf16le");
  await withTraceFile(utf16, (path) => refused("read_trace", { path }, /UTF-16/));
  await withTraceFile(
    Uint8Array.of(0x1f, 0x8b, 8),
    (path) => refused("read_trace", { path }, /gzip/),
  );
});

Deno.test("a long value is cut, and a giant line is skipped and named", () => {
  const records = recordsOf([{ fn: "f", r: "x".repeat(2 << 20) }, ...additions(1)]);
  records.splice(3, 0, "y".repeat(9 << 20));
  return withTraceFile(records, async (path) => {
    const page = await ok("read_trace", { path });
    assert.deepEqual(outcomes(page), ["x".repeat(4095) + "…", "1"]);
    assert.match(page.note, /1 malformed line skipped \(the first is line 4; 1 over 8 MiB/);
  });
});

Deno.test("traces of the Python tool read, and nest by their order on a thread", () =>
  withTraceFile([
    '{"p": "in", "t": "2026-01-01T10:00:00.100", "id": "A", "ci": 3, "fn": "outer", "a": "", "k": ""}',
    { p: "in", t: "2026-01-01T10:00:01.350", id: "B", ci: -1, fn: "inner", a: "1", k: "" },
    { p: "in", t: "uptime+12.500", id: "C", th: "9.2", fn: "elsewhere" },
    { p: "out", id: "C", fn: "elsewhere" },
    { p: "out", id: "B", fn: "inner", r: "2", d: 0.5 },
    { p: "out", id: "A", fn: "outer", r: "3", d: 1.5 },
    { p: "out", id: "D", fn: "orphan", x: "E: e" },
    { p: "in", dep: 1, ci: -1, fn: "add" },
  ], async (path) => {
    const page = await ok("read_trace", { path });
    assert.deepEqual(
      page.records.map((one: any) => [one.name, one.parent_id, one.outcome_kind, one.cpu]),
      [
        ["elsewhere", null, "unknown", null],
        ["inner", "A", "result", null],
        ["outer", null, "result", 3],
        ["orphan", null, "raised", null],
      ],
    );
    assert.deepEqual([page.malformed, page.in_flight[0].name], [0, "add"]);
    assert.deepEqual((await ok("trace_stats", { path })).timespan, {
      first: "2026-01-01T10:00:00.100",
      last: "2026-01-01T10:00:01.350",
      seconds: 1.25,
      timestamps_parsed: 2,
      timestamps_unparsed: 2,
    });
  }));

Deno.test("one query fetches a call by exact name, arguments, position, id or caller", () => {
  const fib = (n: number): any => ({
    fn: "fib",
    a: `${n}`,
    r: `r${n}`,
    calls: n ? [fib(n - 1)] : [],
  });
  const records = recordsOf([fib(3), ...additions(12), { fn: "add_all", file: "b.py", r: "all" }]);
  return withTraceFile(records, async (path) => {
    const found = async (query: object) => outcomes(await ok("read_trace", { path, ...query }));
    assert.deepEqual(await found({ name: "fib", nth: 1 }), ["r3"]);
    assert.deepEqual(await found({ name: "fib", nth: -1 }), ["r0"]);
    assert.deepEqual(await found({ name: "fib", nth: 5 }), []);
    assert.deepEqual(await found({ name: "add", tail: 2 }), ["11", "12"]);
    assert.deepEqual(await found({ args: "1, 1" }), ["2"]);
    assert.deepEqual(await found({ args: "a=1, b=1" }), ["2"]);
    assert.deepEqual(await found({ contains: "A=11" }), ["12"]);
    assert.deepEqual(await found({ file: "b.py" }), ["all"]);
    assert.deepEqual(await found({ call_id: "p-2" }), ["r2"]);
    assert.deepEqual(await found({ parent_id: "p-2" }), ["r1"]);
    assert.deepEqual(await found({ function: "^FIB$", contains: "r[01]", regex: true }), [
      "r0",
      "r1",
    ]);
  });
});

Deno.test("exec records end runs, and a call belongs to the run in which it began", () => {
  const first = recordsOf([{ fn: "hang" }], "a");
  return withTraceFile(
    [...first, exec(1), ...recordsOf(additions(2), "b"), exec()],
    async (path) => {
      const last = await ok("read_trace", { path, run: "last" });
      assert.deepEqual([last.matched, last.in_flight_count], [2, 0]);
      assert.equal((await callsInFlight(path, { run: 1 })).in_flight[0].name, "hang");
      await refused("read_trace", { path, run: 3 }, /no run 3: the trace holds 2 runs/);
    },
  );
});

Deno.test("a cursor survives growth, and not a replaced file or a forgery", () =>
  withTraceFile(recordsOf(additions(3)), async (path) => {
    const { next_cursor: cursor } = await ok("read_trace", { path, limit: 2 });
    Deno.writeTextFileSync(path, textOf(recordsOf(additions(1), "q")), { append: true });
    assert.deepEqual(outcomes(await ok("read_trace", { path, cursor })), ["3", "1"]);
    Deno.writeTextFileSync(path, textOf(recordsOf(additions(9), "z")));
    assert.equal((await ok("read_trace", { path })).matched, 9);
    for (const bad of [cursor, "x", "99999999999-a", "-1-a"]) {
      await refused("read_trace", { path, cursor: bad }, /Invalid cursor/);
    }
    Deno.truncateSync(path);
    assert.equal((await ok("read_trace", { path })).matched, 0);
  }));

Deno.test("a pattern that makes other engines backtrack is answered, and a bad one refused", () =>
  withTraceFile(recordsOf([{ fn: "f", r: "a".repeat(190) + "!" }]), async (path) => {
    assert.equal((await ok("read_trace", { path, contains: "^(a+)+$", regex: true })).matched, 0);
    await refused("read_trace", { path, function: "(", regex: true }, /Invalid regular expression/);
  }));

Deno.test("pages end early to fit a reply, and together lose no call", () => {
  const records = recordsOf([...times(300, () => ({ fn: "wait" })), ...additions(100)]);
  return withTraceFile(records, async (path) => {
    const seen = [];
    let cursor;
    do {
      const page: any = await ok("read_trace", { path, cursor, tail: 90 }, { replyBudget: 5000 });
      assert.ok(JSON.stringify(page).length <= 5000);
      assert.deepEqual([page.in_flight_count, page.in_flight_truncated], [300, true]);
      seen.push(...outcomes(page));
      cursor = page.next_cursor;
    } while (cursor);
    assert.deepEqual(seen, times(90, (n) => `${n + 11}`));
    assert.equal((await ok("read_trace", { path })).in_flight.length, 200);
  });
});

Deno.test("a cancelled question leaves the next one right, and questions may overlap", () =>
  withTraceFile(recordsOf(additions(20_000)), async (path) => {
    await refused("trace_stats", { path }, /cancelled/, { signal: AbortSignal.abort() });
    const replies = await Promise.all(times(3, () => ok("trace_stats", { path })));
    assert.deepEqual(replies.map((reply) => reply.total_calls), [20_000, 20_000, 20_000]);
  }));

Deno.test("recorded escape sequences do nothing in tables and text replies", () =>
  withTraceFile(
    recordsOf([{ fn: "f\x1b", a: "\x1b[2J", x: "E: \x07\u009b", file: "\x1b.py" }]),
    async (path) => {
      for (const { name, cli } of traceOperations.filter(({ name }) => name !== "trace_diff")) {
        const reply = await ok(name, name === "value_origin" ? { path, value: "E" } : { path });
        const text: string = reply.text ?? cli.render!(reply);
        assert.match(text, /f\\x1b/, name);
        assert.doesNotMatch(text.replaceAll("\n", ""), /\p{Cc}/u, name);
      }
    },
  ));

Deno.test("a text is found wherever it lies in the file and however it is spelled", () => {
  const filler = (n: number) => ({ fn: "f", a: `'${"x".repeat(n % 150)}NeeDle'`, r: "" });
  const records = [
    ...recordsOf([...times(6000, filler), { fn: "f", r: `${"y".repeat(600_000)}needle` }]),
    '{"p":"out","id":"e","fn":"f","r":"nee\\u0064le"}',
    '{"p":"out","id":"n","fn":"f","r":[1e3]}',
  ];
  return withTraceFile(records, async (path) => {
    assert.equal((await ok("read_trace", { path, contains: "needle", limit: 1 })).matched, 6002);
    assert.equal((await ok("read_trace", { path, contains: "[1000]" })).matched, 1);
  });
});
