// @ts-check
import { button, counted, figure, fill, make, part } from "./elements.js";

const MOST_CHIPS = 3;

/** @typedef {import("./model.js").Model} Model */
/** @typedef {Record<"calls" | "raised" | "in_flight" | "never", () => void>} Shortcuts */

/**
 * Fills in the heading, the counts, the notes and the failures.
 * @param {Model} model
 * @param {Shortcuts} shortcuts what a click on a count does
 * @param {(call: number) => void} show
 */
export function showOverview(model, shortcuts, show) {
  const { title, runs, summary, notes, failures, verdict, failed } = model.data;
  const run = runs.at(-1);
  document.title = `${run?.command ?? title} · Ouroboros`;
  part("title").textContent = part("title").title = run?.command ?? title;
  fill(part("subtitle"), [
    verdict
      ? make("strong", failed.length || run?.failed ? "raised" : "result", verdict)
      : make("span", run?.failed ? "raised" : "", run?.status ?? "no exit status recorded"),
    ` · Ouroboros report${run ? ` of ${title}` : ""}`,
  ]);
  fill(part("summary"), [
    tile(summary.calls, summary.calls === 1 ? "call" : "calls", "", shortcuts.calls),
    tile(summary.raised, "raised", "raised", shortcuts.raised),
    tile(summary.inFlight, "in flight", "in_flight", shortcuts.in_flight),
    tile(summary.neverCalled, "never called", "", shortcuts.never),
    tile(summary.malformed, "malformed", "in_flight"),
  ]);
  fill(part("notes"), notes.map((note) => make("li", "", note)));
  // Tests raise much on purpose, and suspects say more.
  if (verdict || failed.length) return;
  fill(part("failures"), [
    ...failures.slice(0, MOST_CHIPS).map((failure) => failureButton(model, failure, show)),
    failures.length > MOST_CHIPS &&
    button("plain", () => model.open("exceptions"), `All ${counted(failures.length, "kind")}`),
  ]);
}

/**
 * Where one kind of exception began.
 * @param {Model} model
 * @param {import("../data.ts").Failure} failure
 * @param {(call: number) => void} show
 */
export function failureButton(model, { call, others }, show) {
  const [name, , ending] = model.spell(call, model.words);
  const alike = others > 0 && make("span", "remark", `+${figure(others)} alike`);
  const element = button(`failure ${model.kind(call)}`, () => show(call), name, ending, alike);
  element.title = model.text(call);
  return element;
}

/**
 * @param {number | null} count null if unknown
 * @param {string} label
 * @param {string} alarm the class that it has unless it is 0
 * @param {() => void} [press]
 */
function tile(count, label, alarm, press) {
  const content = [
    make("b", "", count === null ? "?" : figure(count)),
    " ",
    make("span", "", label),
  ];
  const className = `tile ${count ? alarm : "none"}`;
  return press && count !== 0
    ? button(className, press, ...content)
    : make("div", className, ...content);
}

/**
 * What each run printed.
 * @param {Model} model
 */
export function showOutput({ data: { runs } }) {
  /** @type {(name: string, text: string) => HTMLElement[]} */
  const stream = (name, text) => text ? [make("h3", "", name), make("pre", "value", text)] : [];
  const sections = runs.flatMap(({ command, status, failed, stdout, stderr }) => [
    make("p", "", make("code", "name", command), " ", make("span", failed ? "raised" : "", status)),
    ...stream("Standard output", stdout),
    ...stream("Standard error", stderr),
  ]);
  const none = "The trace holds no output: only the commands run and execute record it.";
  fill(part("output"), sections.length > 0 ? sections : [make("p", "hint", none)]);
}
