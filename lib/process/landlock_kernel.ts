// The system calls behind Landlock confinement. Numbers are those of <linux/landlock.h>, and are
// the same on x64 and arm64.

/** File system rights, by the ABI version that brought them. */
const READ_FILE = 1n << 2n, WRITE_FILE = 1n << 1n;
const CHANGE_FOLDER = 0x1ff0n; // Remove a file or folder; make any of the seven kinds.
const MAKE_DEVICE = (1n << 6n) | (1n << 11n);
const REFER = 1n << 13n; // 2
const TRUNCATE = 1n << 14n; // 3
const CONNECT_UNIX = 1n << 16n; // 9
const CONNECT_TCP = 1n << 1n; // 4
const SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS = 3n; // 6

const CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446;
const RULE_PATH = 1, RULE_PORT = 2;
const O_PATH_CLOEXEC = 0o12000000, CLONE_NEWNET = 0x40000000;
const PR_SET_DUMPABLE = 4, PR_SET_NO_NEW_PRIVS = 38;
const CAPABILITIES_V3 = 0x20080522, CAP_DAC_OVERRIDE = 1 << 1, CAP_NET_AND_SYS_ADMIN = 0x201000;

/** Without a network namespace, Landlock can only tell ports apart. Those below this are closed. */
export const FIRST_OPEN_PORT = 1024;

/** What one thread and its children are held to. */
export interface Rules {
  readable: string[];
  writable: string[];
  network: boolean;
}

const SYMBOLS = {
  createRuleset: { name: "syscall", parameters: ["i64", "buffer", "i64", "i64"], result: "i32" },
  addRule: { name: "syscall", parameters: ["i32", "i32", "i32", "buffer", "i32"], result: "i32" },
  restrictSelf: { name: "syscall", parameters: ["i64", "i64", "i64"], result: "i32" },
  prctl: { parameters: ["i32", "i64", "i64", "i64", "i64"], result: "i32" },
  capget: { parameters: ["buffer", "buffer"], result: "i32" },
  capset: { parameters: ["buffer", "buffer"], result: "i32" },
  open: { parameters: ["buffer", "i32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
  unshare: { parameters: ["i32"], result: "i32" },
  socket: { parameters: ["i32", "i32", "i32"], result: "i32" },
  ioctl: { parameters: ["i32", "i64", "buffer"], result: "i32" },
} as const;

type Libc = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

function withLibc<T>(use: (libc: Libc) => T): T {
  const library = Deno.dlopen("libc.so.6", SYMBOLS);
  try {
    return use(library.symbols);
  } finally {
    library.close();
  }
}

function must(result: number, what: string): number {
  if (result < 0) throw new Error(`the kernel refused to ${what}`);
  return result;
}

function abiOf(libc: Libc): number {
  return libc.createRuleset(BigInt(CREATE_RULESET), null, 0n, 1n);
}

function capabilitiesOf(libc: Libc): number {
  const sets = new Uint32Array(6);
  must(libc.capget(Uint32Array.of(CAPABILITIES_V3, 0), sets), "tell our capabilities");
  return sets[0];
}

function mayIsolateNetwork(libc: Libc): boolean {
  return (capabilitiesOf(libc) & CAP_NET_AND_SYS_ADMIN) === CAP_NET_AND_SYS_ADMIN;
}

/** Landlock's version here (below 1: none), and whether we may make a network namespace. */
export function probeKernel(): { abi: number; isolatesNetwork: boolean } {
  return withLibc((libc) => ({ abi: abiOf(libc), isolatesNetwork: mayIsolateNetwork(libc) }));
}

/** Moves this thread to a network of its own, and brings up that network's loopback. */
function isolateNetwork(libc: Libc): void {
  const AF_INET = 2, SOCK_DGRAM = 2, SIOCSIFFLAGS = 0x8914n, IFF_UP = 1;
  must(libc.unshare(CLONE_NEWNET), "make a network namespace");
  const socket = must(libc.socket(AF_INET, SOCK_DGRAM, 0), "open a socket");
  const request = new Uint8Array(40);
  new TextEncoder().encodeInto("lo", request);
  request[16] = IFF_UP;
  must(libc.ioctl(socket, SIOCSIFFLAGS, request), "bring up loopback");
  libc.close(socket);
}

function allowPath(libc: Libc, ruleset: number, path: string, rights: bigint): void {
  const file = libc.open(new TextEncoder().encode(`${path}\0`), O_PATH_CLOEXEC);
  if (file < 0) return;
  const allow = (granted: bigint): number => {
    const rule = BigUint64Array.of(granted, BigInt(file));
    return libc.addRule(ADD_RULE, ruleset, RULE_PATH, rule, 0);
  };
  // The kernel refuses a folder's rights on anything else.
  if (allow(rights) < 0) allow(rights & ~(CHANGE_FOLDER | REFER));
  libc.close(file);
}

function allowHighPorts(libc: Libc, ruleset: number): void {
  const rule = Uint32Array.of(Number(CONNECT_TCP), 0, 0, 0);
  for (rule[2] = FIRST_OPEN_PORT; rule[2] <= 0xffff; rule[2]++) {
    libc.addRule(ADD_RULE, ruleset, RULE_PORT, rule, 0);
  }
}

/** Binds the calling thread, and every process that it starts, for good. */
export function restrictThisThread({ readable, writable, network }: Rules): void {
  withLibc((libc) => {
    const abi = abiOf(libc);
    const since = (version: number, rights: bigint): bigint => abi >= version ? rights : 0n;
    const isolated = !network && mayIsolateNetwork(libc);
    if (isolated) isolateNetwork(libc);

    const changes = WRITE_FILE | CHANGE_FOLDER | since(2, REFER) | since(3, TRUNCATE) |
      since(9, CONNECT_UNIX);
    const ports = network || isolated ? 0n : since(4, CONNECT_TCP);
    const handled = BigUint64Array.of(
      READ_FILE | changes,
      ports,
      since(6, SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS),
    );
    const ruleset = must(
      libc.createRuleset(BigInt(CREATE_RULESET), handled, 24n, 0n),
      "make a Landlock ruleset",
    );
    for (const path of readable) allowPath(libc, ruleset, path, READ_FILE);
    for (const path of writable) allowPath(libc, ruleset, path, changes & ~MAKE_DEVICE);
    if (ports) allowHighPorts(libc, ruleset);

    // This thread is inside the domain, so a command could otherwise read our memory through it.
    must(libc.prctl(PR_SET_DUMPABLE, 0n, 0n, 0n, 0n), "protect our memory");
    const kept = capabilitiesOf(libc) & CAP_DAC_OVERRIDE;
    const sets = Uint32Array.of(kept, kept, 0, 0, 0, 0);
    must(libc.capset(Uint32Array.of(CAPABILITIES_V3, 0), sets), "drop capabilities");
    must(libc.prctl(PR_SET_NO_NEW_PRIVS, 1n, 0n, 0n, 0n), "forbid new privileges");
    must(libc.restrictSelf(BigInt(RESTRICT_SELF), BigInt(ruleset), 0n), "apply Landlock");
    libc.close(ruleset);
  });
}
