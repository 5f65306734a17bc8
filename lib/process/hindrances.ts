import type { CommandOutcome } from "./run_command.ts";

const NO_WRITING =
  /read-only file system|\bEROFS\b|\bEACCES\b|permission denied|operation not permitted|AccessDenied|UnauthorizedAccess|Requires write access/i;
const NO_NETWORK =
  /network is unreachable|\b(ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED|nxdomain)\b|name resolution|(not|unable to) resolve host|UnknownHost|no such host|connection refused|dial (tcp|udp)|could not transfer artifact|unable to load the service index/i;

/** What the tool forbade that may be why a command failed, each with the option that allows it. */
export function hindrancesOf(
  { returncode, stdout, stderr, confinement }: CommandOutcome,
): string[] {
  if (returncode === 0) return [];
  const output = `${stdout.text()}\n${stderr.text()}`;
  if (confinement.mechanism === "none") {
    const why = "Installed packages, linked folders and the repository are read-only during a run.";
    return /read-only file system|\bEROFS\b/i.test(output)
      ? [`${why} Change them beforehand.`]
      : [];
  }
  const words = new Set(output.split(/\W+/));
  const remedies = [
    NO_WRITING.test(output) &&
    "it can write only its own folders and read no credentials (--allow-write PATH, --unconfined)",
    confinement.network !== "open" && NO_NETWORK.test(output) &&
    "it cannot reach other machines or servers that were already running (--allow-network)",
    ...confinement.withheld_variables.filter((name) => words.has(name))
      .map((name) => `${name} was withheld (--allow-env ${name})`),
  ].filter(Boolean);
  return remedies.length
    ? [
      `Confinement may be what failed the command: ${remedies.join("; ")}. Only the user can ` +
      "give these options, to the command or to `ouroboros mcp`.",
    ]
    : [];
}
