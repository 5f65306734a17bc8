// @ts-check
import { button, figure, fill, make, part } from "./elements.js";

/** @typedef {import("./model.js").Model} Model */
/** @typedef {Record<"calls" | "raised" | "in_flight" | "never", () => void>} Shortcuts */

/**
 * Fills in the heading, the counts, the notes and the failures.
 * @param {Model} model
 * @param {Shortcuts} shortcuts what a click on a count does
 * @param {(call: number) => void} show
 */
export function showOverview(model, shortcuts, show) {
  const { title, runs, summary, notes, failures } = model.data;
  const run = runs.at(-1);
  document.title = `${run?.command ?? title} · Ouroboros`;
  part("title").textContent = part("title").title = run?.command ?? title;
  fill(part("subtitle"), [
    run ? make("span", run.failed ? "raised" : "", run.status) : "no exit status recorded",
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
  fill(
    part("failures"),
    failures.map(({ call, others }) => {
      const chip = button(
        `failure ${model.kind(call)}`,
        () => show(call),
        make("span", "name", model.definition(call).name),
        make("span", "ending", model.ending(call)),
        others > 0 && make("span", "times", `+${figure(others)} alike`),
      );
      chip.title = model.text(call);
      return chip;
    }),
  );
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
