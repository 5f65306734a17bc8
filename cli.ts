/**
 * The `ouroboros` command line. Run it with `--help` for the commands.
 *
 * @module
 */
import { main } from "./lib/adapters/command_line.ts";

if (import.meta.main) Deno.exit(await main(Deno.args));
