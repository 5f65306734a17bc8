// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import { withFolder } from "../support/folder.ts";

/** A call to write. Without `r` or `x` it stays in flight. */
export interface Spec {
  fn: string;
  a?: string;
  k?: string;
  r?: string;
  x?: string;
  d?: number;
  id?: string;
  th?: string;
  file?: string;
  params?: string[];
  calls?: Spec[];
  /** Further keys of its `in` and of its `out`. Its callees share its `te`. */
  entry?: any;
  exit?: any;
  /** The name of its receiver. */
  self?: string;
}

/** The records that a runtime writes for these calls. */
export function recordsOf(calls: Spec[], tag = "p"): any[] {
  const records: any[] = [];
  const defined = new Set();
  let count = 0;
  const write = (spec: Spec, pa?: string, thread = "1.1", te?: string) => {
    const { fn, a = "", k = "", r, x, d = 0.000002, th = thread, file = "app.py" } = spec;
    const [f, id] = [`${file}#${fn}`, spec.id ?? `${tag}-${count + 1}`];
    if (!defined.has(f)) {
      records.push({ p: "fn", f, fn, file, line: 3, params: spec.params ?? [], self: spec.self });
    }
    defined.add(f);
    const t = new Date(Date.UTC(2026, 0, 1) + count++).toISOString().replace("Z", "000Z");
    records.push({ p: "in", t, id, pa, th, fn, f, a, k, te, ...spec.entry });
    for (const callee of spec.calls ?? []) write(callee, id, th, spec.entry?.te ?? te);
    if (r !== undefined || x !== undefined) {
      records.push({ p: "out", id, fn, r, x, d, ...spec.exit });
    }
  };
  for (const call of calls) write(call);
  return records;
}

/** Records as the text of a trace. A string is taken as a line already. */
export function textOf(records: any[]) {
  return records.map((one) => (typeof one === "string" ? one : JSON.stringify(one)) + "\n").join(
    "",
  );
}

/** Runs `use` on a file that holds the records, or the text or bytes. */
export function withTraceFile<T>(
  content: any[] | string | Uint8Array,
  use: (path: string) => Promise<T>,
) {
  const files = { "debug.info": Array.isArray(content) ? textOf(content) : content };
  return withFolder(files, (folder) => use(join(folder, "debug.info")));
}

/** Makes `count` of something from their positions. */
export function times<T>(count: number, make: (position: number) => T) {
  return Array.from({ length: count }, (_, position) => make(position));
}

/** `add(n, 1)` for n from 0. */
export function additions(count: number): Spec[] {
  return times(count, (n) => ({ fn: "add", params: ["a", "b"], a: `${n}, 1`, r: `${n + 1}` }));
}

/** The record that ends a run. */
export function exec(rc = 0, more = {}) {
  return { p: "exec", cmd: ["python3", "app.py"], rc, out: "", err: "", ...more };
}

/** The records of one test in test_app.py. With a message it fails, at line 11. */
export function testOf(name: string, calls: Spec[], message?: string): any[] {
  const file = "test_app.py", x = message && `AssertionError: ${message}`;
  return [
    { p: "test", id: name, name, file, line: 3 },
    ...recordsOf(
      [{ fn: name, file, calls, entry: { te: name }, x, r: x ? undefined : "None" }],
      name,
    ),
    ...message ? [{ p: "fail", te: name, message, file, line: 11 }] : [],
    { p: "end", te: name, outcome: message ? "failed" : "passed" },
  ];
}

/** `Tank.drain(by)` on a tank that holds `from` litres and is left with `to`. */
export function drain(from: number, by: number, to = from - by, rest = ""): Spec {
  return {
    fn: "Tank.drain",
    self: "self",
    params: ["by"],
    a: `${by}`,
    r: "None",
    entry: { s: `Tank(litres=${from}${rest})`, o: { self: 1 }, cl: 10 },
    exit: {
      xl: 9,
      ch: { self: `Tank(litres=${to}${rest})` },
      cf: { "self.litres": [`${from}`, `${to}`] },
    },
  };
}
