import { OPERATIONS } from "../operations/table.ts";
import { flagsOf, POLICY_FLAGS } from "./flags.ts";

function commands(): { name: string; flags: string[] }[] {
  return [
    ...OPERATIONS.map((operation) => ({ name: operation.cli.command, flags: flagsOf(operation) })),
    { name: "mcp", flags: POLICY_FLAGS },
    { name: "completions", flags: [] },
  ].map(({ name, flags }) => ({ name, flags: [...flags.map((flag) => flag.name), "help"] }));
}

function bash(): string {
  const cases = commands().map(({ name, flags }) =>
    `      ${name}) choices="${flags.map((flag) => `--${flag}`).join(" ")}" ;;`
  );
  return `_ouroboros() {
  local word=\${COMP_WORDS[COMP_CWORD]} choices=
  if [[ $COMP_CWORD -eq 1 ]]; then
    choices="${commands().map(({ name }) => name).join(" ")} --help --version"
  elif [[ $word == -* ]]; then
    case \${COMP_WORDS[1]} in
${cases.join("\n")}
    esac
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _ouroboros ouroboros`;
}

function fish(): string {
  return commands().flatMap(({ name, flags }) => [
    `complete -c ouroboros -f -n __fish_use_subcommand -a ${name}`,
    ...flags.map((flag) =>
      `complete -c ouroboros -n '__fish_seen_subcommand_from ${name}' -l ${flag}`
    ),
  ]).join("\n");
}

/** A script that teaches a shell the commands and their flags. */
export function completionScript(shell: "bash" | "zsh" | "fish"): string {
  if (shell === "fish") return fish();
  return (shell === "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + bash();
}
