// What recording every line of a function costs, beside PySnooper on the same function.
import { join } from "node:path";
import { withFolder } from "../tests/support/folder.ts";
import { medians, output, PYTHON, ratioRow, type Row, TOOL } from "./measuring.ts";

const ROUNDS = 3;
/** Calls, and rounds of the loop in each. Short loops fold little, and long ones much. */
const SHAPES: [calls: number, rounds: number][] = [[500, 3], [1, 10_000]];

const PROGRAM = `import sys, time

def tally(rounds):
    total, seen = 0, {}
    for at in range(rounds):
        if at % 3:
            total += at
        else:
            seen[at % 7] = total
    return total

if sys.argv[3:]:
    import pysnooper
    tally = pysnooper.snoop(open(sys.argv[3], "w"), color=False)(tally)
started = time.process_time()
for _ in range(int(sys.argv[1])):
    tally(int(sys.argv[2]))
print(time.process_time() - started)
`;

/** The processor time of the calls alone, which the program itself measures. */
export function measureLines(): Promise<Row[]> {
  return withFolder({ "project/main.py": PROGRAM }, async (folder) => {
    const options = {
      cwd: join(folder, "project"),
      env: { XDG_CACHE_HOME: join(folder, "cache") },
    };
    const rows: Row[] = [];
    for (const [calls, rounds] of SHAPES) {
      const command = [PYTHON, "main.py", `${calls}`, `${rounds}`];
      const { ours, theirs } = await medians(ROUNDS, {
        async ours(): Promise<number> {
          const run = [...TOOL, "run", "--json", "--lines", "tally", "--", ...command];
          const { stdout, debug_info } = JSON.parse(await output(run, options));
          // No figure may come from a dropped record.
          const finished = Deno.readTextFileSync(debug_info).split('"hits":').length - 1;
          if (finished !== calls) throw new Error(`${finished} of ${calls} calls have their lines`);
          return Number(stdout);
        },
        theirs: async () => Number(await output([...command, join(folder, "snoop.log")], options)),
      });
      const what = `--lines, ${calls} × a loop of ${rounds} rounds`;
      rows.push(ratioRow(what, "PySnooper", ours, theirs, 1));
    }
    return rows;
  });
}
