// The entry point of the binary and of the npm package.
import { basename } from "node:path";
import process from "node:process";
import { main } from "../lib/adapters/command_line.ts";

// argv0 is the name that was typed, which for a symbolic link is not the executable's.
const isServer = /^ouroboros-mcp(\.exe)?$/i.test(basename(process.argv0));
const args = isServer ? ["mcp", ...Deno.args] : Deno.args;

// A binary's permissions are fixed when it is compiled, and only `export` talks to a collector.
if (!["export", "trace_export"].includes(args[0])) Deno.permissions.revokeSync({ name: "net" });

// npm's launcher cannot pass SIGKILL on, and a command must not outlive the tool that was killed.
const launcher = Number(Deno.env.get("OUROBOROS_LAUNCHER"));
if (launcher) {
  Deno.env.delete("OUROBOROS_LAUNCHER");
  setInterval(() => Deno.ppid === launcher || Deno.exit(1), 250);
}

main(args).then(Deno.exit);
