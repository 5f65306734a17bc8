/** Writes a synthetic trace. Usage: deno run -A bench/reading/generate.ts FILE CALLS [SHAPE] */

/** `usual`: nested calls on four threads. `threads`: a thread a request. `open`: nothing returns. */
export type Shape = "usual" | "threads" | "open";

const FUNCTIONS = 40;
const CALLS_A_REQUEST = 5;
const START = Date.UTC(2026, 0, 1);

/** Appends `calls` calls as the runtimes write them, numbered from `first`, the same every time. */
export function generateTrace(
  path: string,
  calls: number,
  shape: Shape = "usual",
  first: number = 0,
): void {
  let lines = Array.from({ length: FUNCTIONS }, (_, number) =>
    JSON.stringify({
      p: "fn",
      f: referenceOf(number),
      fn: nameOf(number),
      file: `shop/part${number % 7}.py`,
      line: 10 + number,
      params: ["count", "item"],
    }));
  for (let root = first; root < first + calls; root += CALLS_A_REQUEST) {
    const thread = `4211.${shape === "threads" ? root : root % 4}`;
    lines.push(entry(root, thread));
    for (let call = root + 1; call < Math.min(root + CALLS_A_REQUEST, first + calls); call++) {
      lines.push(entry(call, thread, root));
      if (shape !== "open") lines.push(exit(call));
    }
    if (shape !== "open") lines.push(exit(root));
    if (lines.length < 10_000 && root + CALLS_A_REQUEST < first + calls) continue;
    Deno.writeTextFileSync(path, lines.join("\n") + "\n", { append: true });
    lines = [];
  }
}

function scatter(call: number): number {
  return Math.imul(call ^ call >>> 7, 0x9e3779b1) >>> 8;
}

function nameOf(number: number): string {
  return `Cart.step_${number}`;
}

function referenceOf(number: number): string {
  return scatter(number + 1).toString(36).padStart(8, "0");
}

function entry(call: number, thread: string, parent?: number): string {
  const number = scatter(call) % FUNCTIONS;
  const time = new Date(START + call / 100).toISOString()
    .replace("Z", `${String(call % 100 * 10).padStart(3, "0")}Z`);
  const caller = parent === undefined ? "" : `"pa":"k3j9x2ab-${parent}",`;
  return `{"p":"in","t":"${time}","id":"k3j9x2ab-${call}",${caller}"th":"${thread}",` +
    `"fn":"${nameOf(number)}","f":"${referenceOf(number)}",` +
    `"a":"${call}, 'sku-${scatter(call) % 1000}'","k":""}`;
}

function exit(call: number): string {
  const outcome = call % 9973 === 9972 ? `"x":"KeyError: ${call}"` : `"r":"${call % 977}.5"`;
  return `{"p":"out","id":"k3j9x2ab-${call}","fn":"${nameOf(scatter(call) % FUNCTIONS)}",` +
    `${outcome},"d":${(scatter(call) % 500 / 1e6).toFixed(6)}}`;
}

if (import.meta.main) generateTrace(Deno.args[0], Number(Deno.args[1]), Deno.args[2] as Shape);
