import { join } from "node:path";
import { requireMechanism } from "../process/confinement.ts";
import type { CommandOutcome, CommandRequest } from "../process/run_command.ts";
import { runTraced } from "../process/traced_command.ts";
import { withLock } from "../system/lock.ts";
import { linkHistory, openProject } from "./layout.ts";
import { VARIABLES } from "../format/limits.ts";

/** Runs a command in a project's draft, confined to it unless the policy says otherwise. */
export async function executeInDraft(
  base: string,
  request: Omit<CommandRequest, "cwd" | "env" | "writable" | "cache">,
): Promise<{ outcome: CommandOutcome; trace: string }> {
  const project = openProject(base);
  const { draft, cache, trace } = project;
  const mechanism = await requireMechanism(request.policy);
  const relink = (): Promise<void> =>
    withLock(join(project.state, "lock"), () => Promise.resolve(linkHistory(project)));
  await relink();
  try {
    const env = { ...Deno.env.toObject(), [VARIABLES.trace]: trace };
    const outcome = await runTraced({
      ...request,
      cwd: draft,
      env,
      writable: [draft],
      cache,
      mechanism,
    }, trace);
    return { outcome, trace };
  } finally {
    await relink();
  }
}
