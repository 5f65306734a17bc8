import { join } from "node:path";
import { refusals } from "../refusal.ts";
import { isWithin } from "../system/files.ts";
import { FIRST_OPEN_PORT, probeKernel, type Rules } from "./landlock_kernel.ts";
import type { Questions, StreamName } from "./landlock_worker.ts";
import type { Enforcement, Mechanism } from "./mechanism.ts";
import type { Launch, Spawned } from "./spawn.ts";

const DEVICES = ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"];

/** POSIX semaphores live here, so Python's multiprocessing needs it. */
const SHARED_MEMORY = "/dev/shm";

/** Landlock only grants. To withhold a path, grant its siblings, and those of each folder above. */
function allExcept(withheld: string[], folder = "/"): string[] {
  if (withheld.includes(folder)) return [];
  if (!withheld.some((path) => isWithin(path, folder))) return [folder];
  return [...Deno.readDirSync(folder)]
    .filter(({ isSymlink }) => !isSymlink)
    .flatMap(({ name }) => allExcept(withheld, join(folder, name)));
}

function enforcementOf(abi: number, isolatesNetwork: boolean): Enforcement {
  const byPort = abi >= 4 && !isolatesNetwork;
  const gaps = [
    "changes of mode, times and extended attributes outside the writable paths",
    abi < 3 && "truncating a file outside the writable paths",
    abi < 6 && "signals to other processes",
    abi < 9 && "connections to other programs' Unix sockets",
    !isolatesNetwork &&
    `outside network${byPort ? ` over UDP or TCP ports from ${FIRST_OPEN_PORT}` : ""}`,
  ];
  const partly = byPort
    ? `TCP ports below ${FIRST_OPEN_PORT} are closed, the rest is open`
    : "open";
  return {
    network: isolatesNetwork ? "a private loopback only" : partly,
    alsoWritable: [SHARED_MEMORY],
    gaps: gaps.filter((gap) => gap !== false),
  };
}

async function spawnFromBoundThread(launch: Launch, rules: Rules): Promise<Spawned> {
  const worker = new Worker(new URL("./landlock_worker.ts", import.meta.url), { type: "module" });
  const waiting: { resolve(answer: never): void; reject(error: Error): void }[] = [];
  worker.onmessage = ({ data: { id, answer, error } }) => {
    if (error) waiting[id].reject(refusals.landlockFailed(error));
    else waiting[id].resolve(answer as never);
    delete waiting[id];
  };
  worker.onerror = (event) => {
    event.preventDefault();
    waiting.forEach(({ reject }) => reject(refusals.landlockFailed(event.message)));
  };
  const put = <K extends keyof Questions>(kind: K, ask: Questions[K]["ask"]) =>
    new Promise<Questions[K]["answer"]>((resolve, reject) => {
      const free = waiting.findIndex((slot) => !slot);
      const id = free < 0 ? waiting.length : free;
      waiting[id] = { resolve, reject };
      worker.postMessage({ id, kind, ask });
    });

  const unfinished = new Set(["stdout", "stderr", "status"]);
  const finish = (part: string): void => {
    if (unfinished.delete(part) && !unfinished.size) worker.terminate();
  };
  // Reading on demand keeps endless output from piling up between the threads.
  const relay = (name: StreamName): ReadableStream<Uint8Array> =>
    new ReadableStream({
      async pull(controller) {
        const chunk = await put("read", name);
        if (chunk) return controller.enqueue(chunk);
        finish(name);
        controller.close();
      },
      cancel: () => unfinished.has(name) ? put("cancel", name).then(() => finish(name)) : undefined,
    });

  try {
    const pid = await put("start", { launch, rules });
    const status = put("status", null).finally(() => finish("status"));
    return { pid, status, stdout: relay("stdout"), stderr: relay("stderr") };
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

/** Landlock, if the kernel has it and we may call into libc. */
export function findLandlock(): Mechanism | undefined {
  if (Deno.permissions.querySync({ name: "ffi" }).state !== "granted") return undefined;
  const { abi, isolatesNetwork } = probeKernel();
  if (abi < 1) return undefined;
  return {
    name: `landlock (ABI ${abi})`,
    canMount: false,
    enforcement: enforcementOf(abi, isolatesNetwork),
    spawn: (launch, { writable, unreadable, network }) =>
      spawnFromBoundThread(launch, {
        readable: allExcept(unreadable),
        writable: [...writable, SHARED_MEMORY, ...DEVICES.map((name) => `/dev/${name}`)],
        network,
      }),
  };
}
