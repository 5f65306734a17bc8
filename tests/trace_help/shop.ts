import { steady } from "../../bench/trace_help/record.ts";
import { SUBJECTS } from "../../bench/trace_help/subjects.ts";
import { prepareTrial, type Trial } from "../../bench/trace_help/trial.ts";
import { withFolder } from "../support/folder.ts";

/** The trace of `sell(n)` calling `price(n)`, which raises for every seventh n. */
export function shopTrace(sales: number, tag = "p") {
  const wrapped = [["sell", 1], ["price", 2], ["refund", 3]];
  const records: object[] = [
    { p: "file", file: "shop.py", wrapped, unwrapped: [] },
    ...["sell", "price"].map((fn, at) => (
      { p: "fn", f: fn, fn, file: "shop.py", line: at + 1, params: ["n"] }
    )),
  ];
  for (let n = 1; n <= sales; n++) {
    const [outer, inner] = [`${tag}-${2 * n}`, `${tag}-${2 * n + 1}`];
    const start = { t: new Date().toISOString(), th: tag, a: `${n}`, k: "" };
    const end = (r: number) => ({ ...n % 7 ? { r: `${r}` } : { x: `E: no ${n}` }, d: 0.5 });
    records.push(
      { p: "in", id: outer, fn: "sell", f: "sell", ...start },
      { p: "in", id: inner, pa: outer, fn: "price", f: "price", ...start },
      { p: "out", id: inner, fn: "price", ...end(n * 2) },
      { p: "out", id: outer, fn: "sell", ...end(n * 3) },
    );
  }
  records.push({ p: "exec", cmd: ["shop"], rc: 0, out: "", err: "" });
  return steady(records.map((record) => JSON.stringify(record)).join("\n"));
}

export function withShop<T>(
  sales: number,
  questions: number,
  use: (trial: Trial, folder: string) => T | Promise<T>,
) {
  return withFolder({ "debug.info": shopTrace(sales) }, async (folder) => {
    const trial = await prepareTrial({
      subject: SUBJECTS[0],
      size: "long",
      sources: { "shop.py": "THE SOURCE" },
      command: "THE COMMAND",
      output: "THE OUTPUT",
      trace: `${folder}/debug.info`,
    }, { seed: 1, questions, wholeLimit: 32_000 });
    return await use(trial, folder);
  });
}
