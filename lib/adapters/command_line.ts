// The only file that knows the argument parser.
import { Argument, Command, CommanderError, Option } from "commander";
import { OPERATIONS } from "../operations/table.ts";
import type { Operation } from "../operations/operation.ts";
import { VERSION } from "../version.ts";
import { type Flag, flagsOf, inputFrom, POLICY_FLAGS, policyFrom, positionalsOf } from "./flags.ts";
import { performCommand } from "./perform_command.ts";
import { EXIT_USAGE } from "./exit_status.ts";

function addFlags(command: Command, flags: Flag[]): void {
  for (const { name, letter, value, repeats, description } of flags) {
    const spelling = `${letter ? `-${letter}, ` : ""}--${name}${value ? ` <${value}>` : ""}`;
    const option = new Option(spelling, description);
    if (repeats) option.argParser((next, earlier: string[] = []) => [...earlier, next]);
    command.addOption(option);
  }
}

/** The flags that were given, by the names that they are typed with. */
function givenFlags(command: Command): Record<string, unknown> {
  return Object.fromEntries(
    command.options.map((option) => [option.name(), command.getOptionValue(option.attributeName())])
      .filter(([, value]) => value !== undefined),
  );
}

function describe(
  command: Command,
  summary: string,
  description: string,
  example: string,
): Command {
  return command.summary(summary).description(description)
    .addHelpText("after", `\nExample:\n  ouroboros ${command.name()} ${example}`.trimEnd());
}

function defineCommand(
  command: Command,
  operation: Operation,
  exit: (status: number) => void,
): void {
  const positionals = positionalsOf(operation);
  const usage = ["[options]"];
  let followsOptional = false;
  for (const { name, many, optional, description } of positionals) {
    const word = name + (many ? "..." : "");
    usage.push(optional ? `[${word}]` : `<${word}>`);
    // The parser fills from the left, so `inputFrom` has to place these words.
    followsOptional ||= optional;
    command.addArgument(new Argument(followsOptional ? `[${word}]` : `<${word}>`, description));
  }
  command.usage(usage.join(" "));
  addFlags(command, flagsOf(operation));
  command.action(async () => {
    const flags = givenFlags(command);
    exit(
      await performCommand(operation, inputFrom(operation, command.processedArgs, flags), flags),
    );
  });
}

/** Runs the command line and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  let status = 0;
  const program = new Command("ouroboros")
    .description("Records what each call of a program did, and answers questions about it.")
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();

  for (const operation of OPERATIONS) {
    const { title, description, cli } = operation;
    const command = describe(program.command(cli.command), title, description, cli.example);
    // Replies name their follow-ups as tools, so those names work here too.
    if (operation.name !== cli.command) command.alias(operation.name);
    // Working out every command's flags would slow each start.
    if (args.includes(cli.command) || args.includes(operation.name)) {
      defineCommand(command, operation, (code) => status = code);
    }
  }

  const mcp = program.command("mcp");
  describe(mcp, "Serve MCP over stdio", "Serves every tool to an MCP client.", "--allow-network");
  addFlags(mcp, POLICY_FLAGS);
  mcp.action(async () => {
    const { serve } = await import("./mcp_server.ts");
    await serve(policyFrom(givenFlags(mcp)));
  });

  const completions = program.command("completions");
  describe(completions, "Print shell completions", "Prints a script for the shell to load.", "bash")
    .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish"]))
    .action(async (shell: "bash" | "zsh" | "fish") => {
      const { completionScript } = await import("./completions.ts");
      console.log(completionScript(shell));
    });

  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_USAGE;
    throw error;
  }
}
