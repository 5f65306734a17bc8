/**
 * Measures reading beside DuckDB. Usage: deno run -A bench/reading/measure.ts [CALLS [FACTOR]]
 * It needs a Python with the duckdb package, named by PYTHON or else python3.
 */
import { fileURLToPath } from "node:url";
import { generateTrace } from "./generate.ts";

/** One row of results. */
export interface Measurement {
  what: string;
  beside: string;
  /** Ours, and those of what it is measured beside: elapsed for a whole process, else of CPU. */
  seconds: [number, number];
  ratio: number;
  peakMegabytes?: number;
}

const PYTHON = Deno.env.get("PYTHON") ?? "python3";
const PROBE = fileURLToPath(new URL("probe.ts", import.meta.url));
/** Runs a command, and prints its elapsed seconds and peak megabytes after its own output. */
const METER = `import resource, subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.monotonic() - start, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))`;
const DUCKDB = `import duckdb, sys
duckdb.execute("set enable_progress_bar = false")
rows = duckdb.execute("""select fn, count(*) from read_ndjson(?, columns={p: 'text', fn: 'text'})
  where p = 'out' group by fn""", [sys.argv[1]]).fetchall()
print(sum(count for _, count in rows))`;

interface Cost {
  output: string;
  seconds: number;
  megabytes: number;
}

function costOf(command: string[]): Cost {
  const run = new Deno.Command(PYTHON, { args: ["-c", METER, ...command], stderr: "inherit" });
  const { success, stdout } = run.outputSync();
  if (!success) throw new Error(`${command[0]} failed`);
  const [output, used] = new TextDecoder().decode(stdout).trim().split("\n").slice(-2);
  const [seconds, megabytes] = used.split(" ").map(Number);
  return { output, seconds, megabytes };
}

function probe(task: string, path: string): Cost {
  return costOf([Deno.execPath(), "run", "-A", PROBE, task, path]);
}

function row(
  what: string,
  beside: string,
  ours: number,
  theirs: number,
  peak?: number,
): Measurement {
  return { what, beside, seconds: [ours, theirs], ratio: ours / theirs, peakMegabytes: peak };
}

/** Measures whole processes on a trace of `calls`, and on one `factor` times as long. */
export function measureReading(calls: number = 1_000_000, factor: number = 10): Measurement[] {
  const path = Deno.makeTempFileSync({ prefix: "ouroboros-bench-" });
  try {
    generateTrace(path, calls);
    const duckdb = costOf([PYTHON, "-c", DUCKDB, path]);
    const small = {
      stats: probe("stats", path),
      digest: probe("digest", path),
      export: probe("export", path),
    };
    if (small.stats.output !== duckdb.output) throw new Error("DuckDB counted other calls");
    const { first, ...later }: Record<string, number> = JSON.parse(probe("session", path).output);
    const rows = [
      row("stats", "DuckDB", small.stats.seconds, duckdb.seconds, small.stats.megabytes),
      row("digest", "DuckDB", small.digest.seconds, duckdb.seconds, small.digest.megabytes),
      ...Object.entries(later).map(([what, ours]) => row(what, "the first query", ours, first)),
    ];
    if (factor <= 1) return rows;
    generateTrace(path, calls * (factor - 1), "usual", calls);
    return rows.concat(
      Object.entries(small).map(([task, { seconds }]) => {
        const large = probe(task, path);
        return row(`${task}, ${factor}x the calls`, task, large.seconds, seconds, large.megabytes);
      }),
    );
  } finally {
    Deno.removeSync(path);
  }
}

if (import.meta.main) {
  console.table(
    measureReading(...Deno.args.map(Number)).map(({ seconds, ratio, peakMegabytes, ...names }) => ({
      ...names,
      seconds: seconds.map((one) => one.toFixed(2)).join(" / "),
      ratio: ratio.toFixed(2),
      "peak MB": peakMegabytes?.toFixed(0) ?? "",
    })),
  );
}
