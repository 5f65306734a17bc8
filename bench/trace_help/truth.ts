/** One call, as the full trace has it. */
export interface TrueCall {
  name: string;
  /** Among the calls of its function, from 1, in order of start. */
  nth: number;
  args: string;
  params: string[];
  result?: string;
  raised?: string;
  /** It raised something that none of its callees had raised. */
  isOrigin: boolean;
}

/** What happened in a run. */
export interface Truth {
  /** In order of start. */
  calls: TrueCall[];
  /** How often each function that a name picks out was called, 0 included. */
  counts: Map<string, number>;
}

/** The arguments of an `in` record. */
export function argumentsOf({ a, k }: { a?: string; k?: string }): string {
  return [a, k].filter(Boolean).join(", ");
}

/** Reads a full trace. It uses none of the product's readers, since they are being measured. */
export function readTruth(trace: string): Truth {
  const open = new Map<string, { call: TrueCall; parent: string; below: Set<string> }>();
  const params = new Map<string, string[]>();
  const seen = new Map<string, number>();
  const calls: TrueCall[] = [], wrapped: string[] = [], unwrapped: string[] = [];
  for (const line of trace.trimEnd().split("\n")) {
    const record = JSON.parse(line);
    if (record.p === "file") {
      wrapped.push(...(record.wrapped ?? []).map(([name]: string[]) => name));
      unwrapped.push(...(record.unwrapped ?? []).map(([name]: string[]) => name));
    } else if (record.p === "fn") params.set(record.f, record.params);
    else if (record.p === "in") {
      const { fn: name, f, id, pa: parent } = record;
      const nth = (seen.get(name) ?? 0) + 1;
      const call = { name, nth, args: argumentsOf(record), params: params.get(f) ?? [] };
      seen.set(name, nth);
      calls.push({ ...call, isOrigin: false });
      open.set(id, { call: calls.at(-1)!, parent, below: new Set() });
    } else if (record.p === "out") {
      const { call, parent, below } = open.get(record.id)!;
      open.delete(record.id);
      call.result = record.r;
      call.raised = record.x;
      call.isOrigin = record.x !== undefined && !below.has(record.x);
      if (record.x !== undefined) open.get(parent)?.below.add(record.x);
    } else if (!["exec", "source", "ran"].includes(record.p)) {
      throw new Error(`The trace is not full: ${line}`);
    }
  }
  const defined = Map.groupBy([...wrapped, ...unwrapped], (name) => name);
  const named = wrapped.filter((name) =>
    defined.get(name)!.length === 1 && /^[\w.:$?!/]+$/.test(name.replaceAll(".<locals>", ""))
  );
  return { calls, counts: new Map(named.map((name) => [name, seen.get(name) ?? 0])) };
}
