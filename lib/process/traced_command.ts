import type { Confinement } from "./confinement.ts";
import { type CommandOutcome, type CommandRequest, runCommand } from "./run_command.ts";
import { appendRecords, execRecord, reclaimTrace } from "./trace_log.ts";

/** The part of a reply that tells how a command ended. */
export interface CommandReply {
  returncode: number;
  signal?: string;
  stdout: string;
  stderr: string;
  /** The output was longer; `stdout` and `stderr` say where and by how much. */
  output_cut: boolean;
  timed_out: boolean;
  cancelled?: true;
  confinement: Confinement;
}

/** Runs a command that records to `trace`, and ends the run there with its `exec` record. */
export async function runTraced(
  request: CommandRequest,
  trace: string,
  closingRecords?: () => Promise<object[]>,
): Promise<CommandOutcome> {
  const guard = request.mechanism ? reclaimTrace : (): void => {};
  guard(trace);
  const outcome = await runCommand(request);
  guard(trace);
  appendRecords(trace, []);
  appendRecords(trace, [...await closingRecords?.() ?? [], execRecord(request.command, outcome)]);
  return outcome;
}

/** An outcome as reply fields, with as much output as fits in `room` characters of JSON. */
export function commandReply(outcome: CommandOutcome, room = Infinity): CommandReply {
  const { stdout, stderr, cancelled, ...ending } = outcome;
  for (let keep = stdout.most;; keep = Math.floor(keep * 0.8)) {
    const reply: CommandReply = {
      ...ending,
      stdout: stdout.text(keep),
      stderr: stderr.text(keep),
      output_cut: Math.max(stdout.length, stderr.length) > keep,
      ...(cancelled && { cancelled }),
    };
    if (keep < 500 || JSON.stringify(reply).length <= room) return reply;
  }
}
