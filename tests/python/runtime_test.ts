import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { withFolder } from "../support/folder.ts";
import { readCalls, readRecords } from "../support/records.ts";
import { succeed } from "../support/shell.ts";
import { testWith } from "../support/toolchains.ts";
import { traced } from "./support.ts";

const test = (name: string, fn: () => Promise<void>) =>
  testWith(["python3"], `python: ${name}`, fn);

test("values show their structure", async () => {
  const shown = {
    "(1,)": "(1,)",
    "[None, True, 1.5, b'x', ...]": "[None, True, 1.5, b'x', Ellipsis]",
    "list(range(11))": "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …(len 11)]",
    "{'pear', 'fig', 'apple'}": "{'apple', 'fig', 'pear'}",
    "'é' * 300": `'${"é".repeat(188)}…(len 300)'`,
    "[[[[[[[[]]]]]]]]": "[[[[[[…(len 1)]]]]]]",
    "Pair(1, [2])": "Pair(x=1, y=[2])",
    "Slim()": "Slim(set=1)",
    "bag": "Bag([1], size=1)",
    "knot": "SimpleNamespace(next=[SimpleNamespace(…)])",
    "[list(range(100, 200)), 'x' * 500]":
      `[[100, 101, 102, 103, 104, 105, 106, 107, 108, 109, …(len 100)], '${
        "x".repeat(122)
      }…(len 500)']`,
    "types.SimpleNamespace(share='5%')": "SimpleNamespace(share='5%')",
    "collections.Counter('aa')": "Counter({'a': 2})",
    "collections.deque([1])": "deque([1])",
    "decimal.Decimal('1.10')": "Decimal('1.10')",
    "fractions.Fraction(1, 3)": "Fraction(1, 3)",
    "datetime.date(2020, 1, 2)": "datetime.date(2020, 1, 2)",
    "pathlib.PurePosixPath('/a', 'b') / 'c'": "PurePosixPath('/a/b/c')",
    "uuid.UUID(int=255)": "UUID('00000000-0000-0000-0000-0000000000ff')",
    "array.array('i', [1, 2])": "array([1, 2])",
    "[types.MappingProxyType({1: 2}), len]": "[mappingproxy({1: 2}), <built-in len>]",
    "frozenset()": "frozenset()",
    "functools.partial(keep, secret=1)":
      "partial(func=<function keep>, args=(), keywords={'secret': <masked>})",
    "[2 ** 64, -1]": "[18446744073709551616, -1]",
    "KeyError('k')": "KeyError('k')",
    "[keep, Slim, types, object()]": "[<function keep>, <class Slim>, <module 'types'>, <object>]",
  };
  const { calls } = await traced({
    "main.py": `import array, collections, datetime, decimal, fractions, functools
import pathlib, types, uuid
Pair = collections.namedtuple("Pair", "x y")
class Slim:
    __slots__ = ("set", "unset")
    __init__ = lambda self: setattr(self, "set", 1)
class Bag(list): pass
bag, knot = Bag([1]), types.SimpleNamespace()
bag.size, knot.next = 1, [knot]
def keep(value): pass
${Object.keys(shown).map((value) => `keep(${value})`).join("\n")}`,
  });
  assert.deepEqual(calls.map((call) => call.a), Object.values(shown));
});

test("entries carry the time of day, and long ones are cut to fit", async () => {
  const names = Array.from({ length: 300 }, (_, at) => `a${at}`).join();
  const main = `import time
def tick(before): pass
def wide(${names}): return -2 ** 64
for _ in range(3000): tick(time.time_ns() // 1000)
wide(*[2 ** 63] * 300)`;
  await withFolder({ "main.py": main }, async (folder) => {
    await ok("wrap_file", { path: folder });
    await succeed("python3 main.py", folder);
    const trace = join(folder, "debug.info");
    const ticks = readRecords(trace).filter(({ p, fn }) => p === "in" && fn === "tick");
    const moments = ticks.flatMap(({ t, a }) => [
      Number(a),
      Date.parse(`${t.slice(0, 23)}Z`) * 1000 + Number(t.slice(23, 26)),
    ]);
    assert.equal(moments.length, 6000);
    assert.deepEqual(moments, moments.toSorted((a, b) => a - b));
    assert.match(readCalls(trace).at(-1)!.a, /^9223372036854775808, .{3000,3900}…$/);
  });
});

const SECRETS = `import types
def connect(host, api_key, *, Password, token, **more): pass
account = types.SimpleNamespace(user="ada", client_secret="s1")
nested = types.SimpleNamespace(headers={"Authorization": "s2"}, passwd=["s3"])
connect([account, nested], "s4", Password="s5", token="t", private_key="s6")`;

test("secrets are masked in parameters, fields and keys", async () => {
  const [{ a, k }] = (await traced({ "main.py": SECRETS })).calls;
  assert.equal(
    a,
    "[SimpleNamespace(user='ada', client_secret=<masked>), " +
      "SimpleNamespace(headers={'Authorization': <masked>}, passwd=<masked>)], <masked>",
  );
  assert.equal(k, "Password=<masked>, token='t', private_key=<masked>");
});

test("the list of secrets can be replaced or turned off", async () => {
  const keywords = async (OUROBOROS_SECRETS: string) =>
    (await traced({ "main.py": SECRETS }, undefined, { OUROBOROS_SECRETS })).calls[0].k;
  assert.equal(await keywords("off"), "Password='s5', token='t', private_key='s6'");
  assert.equal(await keywords("x, To_Ken"), "Password='s5', token=<masked>, private_key='s6'");
});

test("the receiver is left out, and lines are those of the plain source", async () => {
  const { calls } = await traced({
    "main.py": `class Cart:
    def add(self, item, /, count: int = 1, *tags, note=""): pass
    @classmethod
    def make(cls, __size): pass
    @staticmethod
    def tax(rate):
        def inner(self): pass
        inner(5)
Cart().add("fig", 2, "a", "b"), Cart.make(3), Cart.tax(4)`,
  });
  assert.deepEqual(calls.map(({ fn, line, params, a, k }) => [fn, line, params, a, k]), [
    ["Cart.add", 2, ["item", "count", "*tags"], "'fig', 2, 'a', 'b'", "note=''"],
    ["Cart.make", 4, ["__size"], "3", ""],
    ["Cart.tax", 6, ["rate"], "4", ""],
    ["Cart.tax.<locals>.inner", 7, ["self"], "5", ""],
  ]);
});

const HALVE = `def halve(n, *, by=2):\n    return n // by
print(halve(8))\ntry: halve(1, by=0)\nexcept ZeroDivisionError: print("caught")\n`;

test("minimal records no values", () =>
  withFolder({ "main.py": HALVE }, async (folder) => {
    await ok("wrap_file", { path: folder, minimal: true });
    await succeed("python3 main.py", folder);
    const trace = join(folder, "debug.info");
    assert.deepEqual(readCalls(trace).map(({ a, k, r, x }) => [a, k, r, x]), [
      ["", "", "", undefined],
      ["", "", undefined, "ZeroDivisionError"],
    ]);
    assert.equal(readRecords(trace)[0].min, true);
  }));

test("the program runs on when the trace cannot be written", async () => {
  const command = `mkfifo unread; for trace in missing/trace . /dev/full unread; do
    OUROBOROS_DEBUG_INFO=$trace python3 main.py; done`;
  assert.equal((await traced({ "main.py": HALVE }, command)).stdout, "4\ncaught\n".repeat(4));
});

test("counted generators and tasks are written late, above a call that raises", async () => {
  const main = `import asyncio
def check(n):
    if n == 3: raise ValueError(n)
def steps(n): yield check(n)
async def job(n): return list(steps(n))
async def batch(n): await asyncio.gather(job(n), return_exceptions=True)
def run(n): asyncio.run(batch(n))
for n in range(5): run(n)`;
  const { calls } = await traced({ "main.py": main }, undefined, { OUROBOROS_MAX_CALLS: "1" });
  assert.deepEqual(
    calls.filter((call) => call.late).map((c) => [c.fn, c.a, c.parent, c.r ?? c.x]),
    [
      ["run", "3", "", "None"],
      ["batch", "3", "run", "None"],
      ["job", "3", "batch", "ValueError: 3"],
      ["steps", "3", "job", "ValueError: 3"],
      ["check", "3", "steps", "ValueError: 3"],
    ],
  );
  assert.equal(calls.length, 10);
});

test("a line tracer sees the same lines of the program's own file", async () => {
  const main = `import linecache, sys
def walk(n):
    while n:
        n -= 1
    return 1 / n
def tracer(frame, event, _):
    if frame.f_code.co_name == "walk":
        if event != "call": print(event, linecache.getline(__file__, frame.f_lineno).strip())
        return tracer
sys.settrace(tracer)
try: walk(2)
except ZeroDivisionError: pass`;
  const plain = await withFolder({ "main.py": main }, (at) => succeed("python3 main.py", at));
  assert.match(plain, /exception return 1/);
  assert.equal((await traced({ "main.py": main })).stdout, plain);
});
