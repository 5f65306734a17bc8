// Every kind of record and its keys. docs/trace-format.md explains each.
import * as z from "zod";

const text = z.string(), whole = z.number().int(), flag = z.literal(true).optional();
const lines = z.array(whole), byName = z.record(text, text);

/** The records that runtimes write, by their `p`. */
const WRITTEN_BY_RUNTIMES = {
  fn: {
    f: text,
    fn: text,
    file: text,
    line: whole,
    params: z.array(text),
    self: text.optional(),
    min: flag,
  },
  in: {
    t: text,
    id: text,
    pa: text.optional(),
    th: text,
    ci: whole.optional(),
    fn: text,
    f: text,
    a: text,
    k: text,
    al: z.array(whole).optional(),
    s: text.optional(),
    o: z.record(text, whole).optional(),
    te: text.optional(),
    cl: whole.optional(),
    cs: whole.optional(),
    w: byName.optional(),
    late: flag,
  },
  out: {
    id: text,
    fn: text,
    r: text.optional(),
    x: text.optional(),
    d: z.number(),
    xl: whole.optional(),
    e: text.optional(),
    skip: flag,
    ro: whole.optional(),
    ch: byName.optional(),
    cf: z.record(text, z.tuple([text, text])).optional(),
    y: z.strictObject({ n: whole, first: z.array(text), last: text.optional() }).optional(),
    lv: byName.optional(),
    w: byName.optional(),
  },
  line: {
    id: text,
    n: whole,
    l: whole.optional(),
    c: z.boolean().optional(),
    v: byName.optional(),
    hits: z.record(text, whole).optional(),
  },
  at: { id: text, l: whole },
  test: {
    id: text,
    name: text,
    pa: text.optional(),
    file: text.optional(),
    line: whole.optional(),
  },
  fail: {
    te: text,
    message: text,
    file: text.optional(),
    line: whole.optional(),
    stack: z.array(z.tuple([text, whole])).optional(),
  },
  end: { te: text, outcome: z.enum(["passed", "failed", "skipped"]) },
  ran: { te: text.optional(), fns: z.array(z.tuple([text, whole, lines, lines, lines])) },
  count: { pr: text, fn: text, f: text, n: whole, end: flag },
  limit: { pr: text, bytes: whole },
  gap: { fn: text, file: text, line: whole, why: text },
};

/** The records that the tool adds before and after a command. */
const WRITTEN_BY_THE_TOOL = {
  file: {
    file: text,
    wrapped: z.array(z.tuple([text, whole])),
    unwrapped: z.array(z.tuple([text, whole, text])),
  },
  source: { f: text, from: whole, text: z.array(text), statements: lines },
  rerun: {},
  exec: {
    cmd: z.array(text),
    rc: whole,
    out: text,
    err: text,
    signal: text.optional(),
    timed_out: flag,
    cancelled: flag,
    cut: flag,
    lost: text.optional(),
  },
};

const KEYS = { ...WRITTEN_BY_RUNTIMES, ...WRITTEN_BY_THE_TOOL };

/** The `p` of a record. */
export type RecordKind = keyof typeof KEYS;

/** A record of one kind, as we write it. Other writers' records may lack any key. */
export type TraceRecord<Kind extends RecordKind> =
  & { p: Kind }
  & z.output<z.ZodObject<typeof KEYS[Kind]>>;

/** The schema that every record meets, when we wrote it. */
export function recordSchema(): z.ZodType {
  const [first, ...others] = Object.entries(KEYS).map(([kind, keys]) =>
    z.strictObject({ p: z.literal(kind), ...keys })
  );
  return z.discriminatedUnion("p", [first, ...others]);
}
