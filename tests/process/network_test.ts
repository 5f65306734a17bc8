// The tool runs in one network namespace of this test's making, and the "outside" host in another.
import assert from "node:assert/strict";
import { DENO_ENV, entryPoint } from "../support/cli.ts";
import { withDraft } from "../support/draft.ts";
import { writeFiles } from "../support/folder.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";

const PROBE = `import socket
def reaches(address):
    try:
        socket.create_connection(address, 5).close()
        return "yes"
    except OSError:
        return "no"
own = socket.create_server(("127.0.0.1", 0))
print(reaches(own.getsockname()), reaches(("10.213.0.2", 80)))
`;

const HOST = `import socket, time
server = socket.create_server(("", 80))
open("listening", "w").close()
time.sleep(600)
`;

const TWO_HOSTS = `set -e
ip link set lo up
unshare --net python3 host.py & host=$!
trap 'kill $host' EXIT
until [ -e listening ]; do kill -0 $host; sleep 0.05; done
ip link add near type veth peer name far netns $host
ip address add 10.213.0.1/24 dev near; ip link set near up
nsenter --net=/proc/$host/ns/net sh -c 'ip address add 10.213.0.2/24 dev far; ip link set far up'
probe() { "$@" -- python3 probe.py; }
probe $TOOL
probe $TOOL --landlock
probe setpriv --bounding-set -net_admin,-sys_admin $TOOL --landlock
probe $TOOL --allow-network
probe $TOOL --landlock --allow-network
`;

testWith(
  ["bwrap", "ip", "unshare", "nsenter", "setpriv", "python3"],
  "a command reaches its own server, and an outside host only if the user allows it",
  () =>
    withDraft({ "probe.py": PROBE }, async ({ outside, base }) => {
      writeFiles(outside, { "host.py": HOST, "two_hosts.sh": TWO_HOSTS });
      const TOOL = [Deno.execPath(), ...entryPoint("cli.ts"), "execute", base].join(" ");
      const asRoot = Deno.uid() === 0 ? "" : "--map-root-user";
      const answers = await succeed(`unshare ${asRoot} --net sh two_hosts.sh`, outside, {
        ...DENO_ENV,
        TOOL,
      });
      assert.deepEqual(answers.trim().split("\n"), [
        "yes no",
        "yes no",
        "yes no",
        "yes yes",
        "yes yes",
      ]);
    }),
);
