import { isOutOfRoom } from "../system/files.ts";
import type { Confinement } from "./confinement.ts";
import { HeldTrace } from "./held_trace.ts";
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

/** The records that stand before and after those of the command. */
export interface Framing {
  opening: object[];
  /** `start` is where this run begins in the trace. */
  closing(start: number): Promise<object[]>;
}

/** Runs a command that records to `trace`, and ends the run there with its `exec` record. */
export async function runTraced(
  request: CommandRequest,
  trace: string,
  { opening = [], closing }: Partial<Framing> = {},
): Promise<CommandOutcome> {
  const guard = request.mechanism ? reclaimTrace : (): void => {};
  guard(trace);
  const held = new HeldTrace(trace, opening);
  try {
    request.progress?.("");
    request.onStart?.(trace);
    const outcome = await runCommand(request);
    try {
      guard(trace);
      if (request.outputFile) guard(request.outputFile);
      outcome.lost = await held.recover();
      const wasKilled = outcome.signal || outcome.returncode >= 124;
      if (appendRecords(trace, []) === "torn" && !wasKilled) {
        outcome.lost ??=
          "The trace broke off in a record, as when the disk is full; later calls were lost.";
      }
      const records = await closing?.(held.start) ?? [];
      appendRecords(trace, [...records, execRecord(request.command, outcome)]);
    } catch (error) {
      if (!isOutOfRoom(error)) throw error;
      outcome.lost = "The disk filled, and the calls made from then on were lost.";
    }
    return outcome;
  } finally {
    held.close();
  }
}

/** An outcome as reply fields, with as much output as fits in `room` characters of JSON. */
export function commandReply(outcome: CommandOutcome, room = Infinity): CommandReply {
  const { stdout, stderr, cancelled, wasUnseen, lost: _, ...ending } = outcome;
  for (let keep = stdout.most;; keep = Math.floor(keep * 0.8)) {
    const reply: CommandReply = {
      ...ending,
      stdout: stdout.text(keep),
      stderr: stderr.text(keep),
      output_cut: wasUnseen ?? Math.max(stdout.length, stderr.length) > keep,
      ...(cancelled && { cancelled }),
    };
    if (keep < 500 || JSON.stringify(reply).length <= room) return reply;
  }
}
