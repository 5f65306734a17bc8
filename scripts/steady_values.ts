// Takes out of the reference whatever differs between two runs or two machines.

/** What the functions below change, as the reference tells its reader. */
export const PLACEHOLDERS = `- \`/demo\` stands for the temporary folder of the conversation.
- Text in angle brackets, such as \`<depends on the machine>\`, stands for a value that was left out.
- After \`trace_run\` and \`execute\` the trace's ids, thread, times and durations were replaced by fixed ones: \`call-1\`,
  \`1000.0\`, and 10 µs a record. The replies about a trace are the server's own, for that file.`;

const BY_FIELD: Record<string, string> = {
  confinement: "<depends on the machine>",
  scratch: "<a folder in the user's cache>",
  digest: "<as trace_digest gives it>",
  tool: "<the clang-tidy that was found>",
};

const TICK_SECONDS = 1e-5;

/** Rewrites a finished trace of one thread, as if each record took one tick. */
export function steadyTrace(path: string): void {
  const calls = new Map<string, { id: string; tick: number }>();
  const lines = Deno.readTextFileSync(path).trimEnd().split("\n").map((line, tick) => {
    const record = JSON.parse(line);
    if (record.p === "in") {
      calls.set(record.id, { id: `call-${calls.size + 1}`, tick });
      record.t = `2026-01-01T00:00:00.${String(tick * 10).padStart(6, "0")}Z`;
      record.th = "1000.0";
      record.pa &&= calls.get(record.pa)!.id;
    }
    const call = calls.get(record.id);
    if (record.p === "out") record.d = Number(((tick - call!.tick) * TICK_SECONDS).toFixed(6));
    return `${JSON.stringify({ ...record, ...(call && { id: call.id }) })}\n`;
  });
  Deno.writeTextFileSync(path, lines.join(""));
}

/** A reply with placeholders in the fields that vary. */
export function steadyFields(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, BY_FIELD[name] ?? value]),
  );
}

/** A text with a placeholder for each call id of a trace that was left as it was written. */
export function steadyIds(text: string, trace: string): string {
  const ids = new Set<string>(
    Deno.readTextFileSync(trace).trimEnd().split("\n").map((line) => JSON.parse(line).id),
  );
  return text.replace(/[\w.-]*\w/g, (word) => ids.has(word) ? "<id>" : word);
}

/** A text with placeholders for the temporary folder, and for the cache in it. */
export function steadyPaths(text: string, root: string): string {
  return text.replaceAll(root, "/demo").replace(
    /\/demo\/cache\/\S+\//g,
    "<a folder in the user's cache>/",
  );
}
