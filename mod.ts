/**
 * Ouroboros records what each call of a program did, and answers questions about it.
 *
 * Each function here is the MCP tool of the same name, with the same arguments and reply. Run as a
 * program, this module is the `ouroboros` command line; importing it starts nothing.
 *
 * @example
 * ```ts
 * import { wrapCodeSnippet } from "@ouro/cli";
 *
 * const reply = await wrapCodeSnippet({ code: "const twice = (n) => n * 2;", language: "js" });
 * console.log(reply.ok ? reply.code : reply.error);
 * ```
 *
 * @module
 */
export * from "./lib/adapters/library.ts";
export type { Options, Result } from "./lib/adapters/library_call.ts";
export type { Policy } from "./lib/process/policy.ts";

if (import.meta.main) {
  import("./lib/adapters/command_line.ts").then(async ({ main }) =>
    Deno.exit(await main(Deno.args))
  );
}
