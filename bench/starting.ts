// The time before anything useful happens: starting the tool, and confining a command.
import { join } from "node:path";
import { createProject, execute, type Policy } from "../mod.ts";
import { buildBundle } from "../scripts/bundle.ts";
import { withFolder } from "../tests/support/folder.ts";
import { addedRow, medians, output, type Row, succeeded, timed, TOOL } from "./measuring.ts";

const ROUNDS = 11;
const SMALL = "function add(a, b) {\n  return a + b;\n}\n";
const HELLO = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "0" },
  },
});

/** The seconds from starting a server to its first answer. */
async function handshake([program, ...args]: string[]): Promise<number> {
  const start = performance.now();
  const server = new Deno.Command(program, {
    args: [...args, "mcp"],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const input = server.stdin.getWriter(), answers = server.stdout.getReader();
  await input.write(new TextEncoder().encode(`${HELLO}\n`));
  if ((await answers.read()).done) throw new Error("the server did not answer");
  const seconds = (performance.now() - start) / 1000;
  await Promise.all([input.close(), answers.cancel(), server.status]);
  return seconds;
}

function coldStarts(how: string, tool: string[], folder: string): Promise<Row[]> {
  const small = join(folder, "small.js");
  return medians(ROUNDS, {
    empty: () => timed(() => output([Deno.execPath(), "run", join(folder, "empty.js")])),
    wrap: () => {
      Deno.writeTextFileSync(small, SMALL);
      return timed(() => output([...tool, "wrap-file", small]));
    },
    mcp: () => handshake(tool),
  }).then(({ empty, wrap, mcp }) => [
    addedRow(`\`wrap-file\`, ${how}`, "an empty `deno run`", wrap, empty, 0.15),
    addedRow(`MCP handshake, ${how}`, "an empty `deno run`", mcp, empty, 0.15),
  ]);
}

/** Starts the tool from cold, as the binary and the npm tarball have it and as a checkout does. */
export function measureStarting(): Promise<Row[]> {
  return withFolder({ "empty.js": "" }, async (folder) => {
    const { main } = await buildBundle(join(folder, "bundle"));
    const bundled = [Deno.execPath(), "run", "-A", "--no-config", "--no-lock", "--no-npm", main];
    return [
      ...await coldStarts("bundled", bundled, folder),
      ...await coldStarts("from a checkout", TOOL, folder),
    ];
  });
}

/** Runs `true` in a draft under each mechanism. */
export function measureConfining(): Promise<Row[]> {
  return withFolder({}, async (base) => {
    succeeded(await createProject({ base }));
    const under = (policy: Policy) => (): Promise<number> =>
      timed(async () => succeeded(await execute({ base, command: ["true"] }, { policy })));
    const { none, ...confined } = await medians(ROUNDS, {
      none: under({ unconfined: true }),
      bubblewrap: under({ mechanism: "bubblewrap" }),
      Landlock: under({ mechanism: "landlock" }),
    });
    return Object.entries(confined)
      .map(([name, seconds]) =>
        addedRow(`\`execute\` under ${name}`, "unconfined", seconds, none, 0.1)
      );
  });
}
