import { refusals } from "../refusal.ts";
import { findBubblewrap } from "./bubblewrap.ts";
import { credentialStores, secretVariables } from "./credentials.ts";
import { findLandlock } from "./landlock.ts";
import type { Bounds, Mechanism } from "./mechanism.ts";
import type { Policy } from "./policy.ts";
import { findSandboxExec } from "./sandbox_exec.ts";

/** What was really enforced on a command. */
export interface Confinement {
  mechanism: string;
  writable: string[];
  unreadable: string[];
  network: string;
  withheld_variables: string[];
  not_enforced: string[];
}

/** The report for a command that nothing binds. */
export const UNCONFINED: Confinement = {
  mechanism: "none",
  writable: ["/"],
  unreadable: [],
  network: "open",
  withheld_variables: [],
  not_enforced: ["everything: the command ran with all the user's rights"],
};

let bubblewrap: Promise<Mechanism | undefined> | undefined;

/** The strongest mechanism that works here, or the one that the user asks for. */
async function findMechanism({ mechanism }: Policy): Promise<Mechanism | undefined> {
  if (Deno.build.os === "darwin") return findSandboxExec();
  if (Deno.build.os !== "linux") return undefined;
  // Landlock forbids mounting, so the two cannot be stacked; namespaces enforce more.
  const found = mechanism === "landlock" ? undefined : await (bubblewrap ??= findBubblewrap());
  return found ?? (mechanism === "bubblewrap" ? undefined : findLandlock());
}

/** The mechanism for a command, or nothing if the user has turned confinement off. */
export async function requireMechanism(policy: Policy): Promise<Mechanism | undefined> {
  if (policy.unconfined) return undefined;
  const mechanism = await findMechanism(policy);
  if (mechanism) return mechanism;
  throw refusals.noConfinement();
}

/** What `mechanism` makes of `bounds`. */
export function describeConfinement(
  { name, enforcement }: Mechanism,
  bounds: Bounds,
  withheld: string[],
): Confinement {
  return {
    mechanism: name,
    writable: [...bounds.writable, ...enforcement.alsoWritable],
    unreadable: bounds.unreadable,
    network: bounds.network ? "open" : enforcement.network,
    withheld_variables: withheld,
    not_enforced: enforcement.gaps,
  };
}

/** How a command would be confined on this machine. */
export async function usualConfinement(policy: Policy): Promise<Confinement> {
  const mechanism = await findMechanism(policy);
  if (!mechanism) {
    return { ...UNCONFINED, not_enforced: ["everything, so execute refuses without --unconfined"] };
  }
  const writable = ["the draft", "a private temporary folder", "the project's cache"];
  const bounds = { writable, unreadable: credentialStores(), network: false };
  return describeConfinement(mechanism, bounds, secretVariables(Deno.env.toObject()));
}
