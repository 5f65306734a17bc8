import { dirname, join } from "node:path";
import { Refusal } from "../../lib/refusal.ts";
import { entryAt, removeTree } from "../../lib/system/files.ts";
import { findProgram } from "../../lib/system/programs.ts";
import { traceRun } from "../../mod.ts";
import { fingerprint } from "./random.ts";
import { type Files, type Size, sourcesOf, type Subject } from "./subjects.ts";

/** One run of one program, and its full trace. */
export interface Recording {
  subject: Subject;
  size: Size;
  sources: Files;
  command: string;
  output: string;
  trace: string;
}

// On its first use dotnet would print a greeting, which would count as the program's output.
Deno.env.set("DOTNET_NOLOGO", "1");
Deno.env.set("DOTNET_CLI_TELEMETRY_OPTOUT", "1");

/** Makes `folder` hold these files and nothing else. */
export function layOut(folder: string, files: Files): void {
  removeTree(folder);
  for (const [name, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
    Deno.writeTextFileSync(join(folder, name), text);
  }
}

/** Traces a subject with no limit on calls, unless `cache` has that trace already. */
export async function record(subject: Subject, size: Size, cache: string): Promise<Recording> {
  const sources = await sourcesOf(subject);
  const command = `${subject.command} ${subject.steps[size]}`;
  const trace = join(cache, "traces", `${subject.name}-${fingerprint([sources, command])}.info`);
  if (!entryAt(trace)) {
    const missing = subject.needs.find((program) => !findProgram([program]));
    if (missing) {
      throw new Refusal(`${subject.name} needs ${missing}.`, "Install it, or choose with --only.");
    }
    console.error(`tracing ${subject.name}, ${size}`);
    const dir = join(cache, "projects", subject.name), raw = `${dir}.info`;
    layOut(dir, { ...sources, ...subject.project });
    removeTree(raw);
    const reply = await traceRun(
      { dir, command: ["sh", "-c", command], max_calls: 0, calls_only: true, trace: raw },
      { policy: { unconfined: true } },
    );
    if (!reply.ok || reply.returncode !== 0) {
      throw new Refusal(
        `${subject.name} failed: ${reply.ok ? reply.stdout + reply.stderr : reply.error}`,
        "Mend that and try again.",
      );
    }
    Deno.writeTextFileSync(raw, steady(Deno.readTextFileSync(raw)));
    Deno.mkdirSync(dirname(trace), { recursive: true });
    Deno.renameSync(raw, trace);
  }
  const ending = JSON.parse(Deno.readTextFileSync(trace).trimEnd().split("\n").at(-1)!);
  return { subject, size, sources, command, output: ending.out + ending.err, trace };
}

/**
 * Replaces what differs between two runs of a program, since it would move every cut: ids, threads,
 * addresses, and the clock, which here ticks a microsecond a record.
 */
export function steady(trace: string): string {
  const entered = new Map<string, { id: string; tick: number }>();
  return trace.trimEnd().split("\n").map((line, tick) => {
    const record = JSON.parse(line.replace(/0x[0-9a-f]{8,}/g, "0x7f0000000000"));
    if (record.p === "in") {
      entered.set(record.id, { id: `k3j9x2ab-${entered.size + 1}`, tick });
      const second = new Date(Math.floor(tick / 1000)).toISOString();
      record.t = second.replace("Z", `${String(tick % 1000).padStart(3, "0")}Z`);
      record.th = "4211.1";
      record.pa &&= entered.get(record.pa)!.id;
    }
    if (record.p === "out") record.d = (tick - entered.get(record.id)!.tick) / 1e6;
    record.id &&= entered.get(record.id)!.id;
    return `${JSON.stringify(record)}\n`;
  }).join("");
}
