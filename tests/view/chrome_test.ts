// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import { withTrace } from "../../lib/trace/index/open.ts";
import { Windows } from "../../lib/trace/index/windows.ts";
import { Layout } from "../../lib/trace/query/layout.ts";
import { ok } from "../support/call.ts";
import { testWith } from "../support/toolchains.ts";
import { exec, recordsOf, withTraceFile } from "../trace/traces.ts";
import { withBrowser } from "./browser.ts";
import { withRealTrace } from "./real_run.ts";

async function eventsOf(path: string, more = {}): Promise<any[]> {
  const { output } = await ok("trace_export", {
    path,
    format: "chrome",
    output: `${path}.json`,
    ...more,
  });
  return JSON.parse(Deno.readTextFileSync(output)).traceEvents.filter(({ ph }: any) => ph !== "M");
}

/** Where every call is put, when so many bytes of the trace are laid out at a time. */
const placesOf = (path: string, bytes: number) =>
  withTrace(path, undefined, async (trace) => {
    const layout = new Layout(await Windows.of(trace, trace.span(), bytes)), places = [];
    for await (const _ of layout.place());
    for await (const placed of layout.replay()) {
      for (const { call, parent, root, lane, start, end } of placed) {
        places.push([call.key, parent?.call.key, root?.call.key, lane.number, start, end]);
      }
    }
    return places;
  });

testWith(
  ["chromium", "node"],
  "speedscope reads every call of a real run, under its caller",
  () =>
    withRealTrace(async (path, calls) => {
      const events = await eventsOf(path);
      assert.deepEqual(
        events.map((
          { name, args },
        ) => [
          name,
          args.in_flight ?? false,
          args.call_id,
          args.parent_id,
          args.result,
          args.exception,
        ]),
        calls.map(({ fn, inFlight, id, pa, r, x }) => [fn, inFlight, id, pa, r, x]),
      );
      assert.deepEqual(events.find(({ name }) => name === "parse").args.arguments, { text: '"é"' });

      await withBrowser(async (open) => {
        const page = await open(
          fileURLToPath(import.meta.resolve("speedscope/dist/release/index.html")),
          "light",
          "text=Browse",
        );
        await page.locator("#file").setInputFiles(`${path}.json`);
        await page.waitForFunction("document.title.includes('debug.info')");
        const [saved] = await Promise.all([
          page.waitForEvent("download"),
          page.getByText("Export").click(),
        ]);
        const { shared, profiles } = JSON.parse(Deno.readTextFileSync(await saved.path()));
        const stacks = profiles.flatMap(({ events }: any) => {
          const stack: string[] = [];
          return events.flatMap(({ type, frame }: any) => {
            if (type === "O") stack.push(shared.frames[frame].name.split(" ")[0]);
            else stack.pop();
            return type === "O" ? [stack.join(">")] : [];
          });
        });
        assert.deepEqual(stacks.sort(), [
          "fetchOne",
          "fetchOne",
          "fetchOne>square",
          "fetchOne>square",
          "main",
          "main>fetchOne",
          "main>fetchOne>square",
          "main>parse",
          "main>quit",
        ]);
      });
    }),
);

Deno.test("events nest strictly however calls overlap, and whatever the clocks say", async () => {
  const step = fc.record({
    leave: fc.boolean(),
    pick: fc.nat(),
    th: fc.nat(1),
    t: fc.nat(9999),
    d: fc.nat(50),
    late: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
      const open: string[] = [], callers = new Map<string, string | undefined>();
      const records = steps.map(({ leave, pick, th, t, d, late }, n) => {
        if (leave && open.length) {
          return {
            p: "out",
            id: open.splice(pick % open.length, 1)[0],
            fn: "f",
            r: "",
            d: d / 1e7,
          };
        }
        const id = `p-${n}`, pa = [...callers.keys()].at(-1 - pick % 3);
        open.push(id);
        callers.set(id, pa);
        const time = `2026-01-01T00:00:00.${`${t}`.padStart(6, "0")}Z`;
        return {
          p: "in",
          t: time,
          id,
          pa,
          th: `1.${th}`,
          fn: "f",
          f: "f",
          late: late || undefined,
        };
      });
      return withTraceFile(records, async (path) => {
        const events = await eventsOf(path);
        assert.deepEqual(events.map(({ args }) => args.call_id), [...callers.keys()]);
        assert.deepEqual(await placesOf(path, 300), await placesOf(path, 1 << 21));
        const endOf = (event: any) => event.ts + event.dur;
        for (const lane of Map.groupBy(events, ({ tid }) => tid).values()) {
          const stack: any[] = [];
          for (const event of lane) {
            while (stack.length && endOf(stack.at(-1)) <= event.ts) stack.pop();
            const outer = stack.at(-1);
            assert.ok(!outer || (outer.ts < event.ts && endOf(event) <= endOf(outer)));
            assert.ok(!outer || outer.args.call_id === callers.get(event.args.call_id));
            stack.push(event);
          }
        }
      });
    }),
    { seed: 9, numRuns: 60 },
  );
});

Deno.test("runs stay apart, joined traces keep their times, and minimal holds no value", () => {
  const calls = (tag: string) =>
    recordsOf([{ fn: "f", a: "'private'", x: "KeyError: 'private'", d: 1 }], tag);
  const records = [...recordsOf([{ fn: "hung" }], "a"), exec(1), ...calls("b"), ...calls("c")];
  return withTraceFile(records, async (path) => {
    const all = await eventsOf(path);
    assert.deepEqual(all.map(({ ts, tid }) => [ts, tid]), [[0, 1], [0, 2], [0, 3]]);
    const last = await eventsOf(path, { run: "last", minimal: true });
    assert.deepEqual(last.map(({ args }) => args), [{ exception: "KeyError" }, {
      exception: "KeyError",
    }]);
  });
});
