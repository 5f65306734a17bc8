// Runs the tool on the Deno that npm installed beside it. It needs no install script.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);

/** @type {(path: string) => string} */
const inPackage = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** @returns {string} */
function findDeno() {
  const { platform, arch } = process;
  const name = `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`;
  try {
    return require.resolve(`${name}/${platform === "win32" ? "deno.exe" : "deno"}`);
  } catch {
    console.error(
      `error: ${name} is not installed. Install again without --omit=optional. ` +
        "Ouroboros runs on Linux with glibc, macOS and Windows, on x64 and arm64.",
    );
    process.exit(1);
  }
}

/** Deno would abort before any code of ours could say why. */
function checkAddressSpace() {
  const limits = existsSync("/proc/self/limits") ? readFileSync("/proc/self/limits", "utf8") : "";
  const limit = Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Infinity);
  if (limit >= 33 * 2 ** 30) return;
  console.error(
    "error: Deno reserves 33 GiB of addresses (not memory). Raise ulimit -v, and limit the " +
      "command instead: run -- sh -c 'ulimit -v N; CMD'",
  );
  process.exit(1);
}

/**
 * A release has the bundle. An install from git has the sources, whose locked packages Deno fetches.
 * @returns {string[]}
 */
function entryPoint() {
  const bundle = inPackage("bundle/main.js");
  return existsSync(bundle)
    ? ["--no-config", "--no-lock", "--no-npm", bundle]
    : ["--config", inPackage("deno.json"), "--frozen", inPackage("packaging/main.ts")];
}

/**
 * Becomes the tool or, where Node cannot replace itself, passes on its signals and its status.
 * @param {string[]} words
 */
export function launch(words) {
  checkAddressSpace();
  const deno = findDeno();
  const args = ["run", "--quiet", ...require("../permissions.json"), ...entryPoint(), ...words];
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };
  if (process.platform !== "win32") process.execve?.(deno, [deno, ...args], env);

  env.OUROBOROS_LAUNCHER = String(process.pid);
  const child = spawn(deno, args, { env, stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}
