// The words before a command that make it recognisable, and leave it as the user meant it.

/** A shell drops a variable with any other name. */
const SHELL_NAME = /^[A-Za-z_]\w*$/;

// bash spells the limit -x, and dash -w.
const MARK = '{ ulimit -x "$0" || ulimit -w "$0"; } 2>/dev/null; exec "$@"';

/** `command`, with the watchdog's `mark`, all of `env`, and its two streams as one if `isMerged`. */
export function launched(
  command: string[],
  mark: string,
  env: Record<string, string>,
  isMerged: boolean,
): string[] {
  if (Deno.build.os === "windows") return command;
  const dropped = Object.keys(env).filter((name) => !SHELL_NAME.test(name))
    .map((name) => `${name}=${env[name]}`);
  // env would take a program with = in its path for one more variable.
  const program = command[0].includes("=") ? ["nice", "-n", "0", ...command] : command;
  const words = dropped.length ? ["/usr/bin/env", "--", ...dropped, ...program] : command;
  return ["/bin/sh", "-c", isMerged ? `${MARK} 2>&1` : MARK, mark, ...words];
}
