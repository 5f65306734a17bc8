// @ts-check
import { button, counted, duration, fill, make, part } from "./elements.js";

const MOST_CALLERS = 30;
const OUTCOME_HEADINGS = {
  result: "Returned",
  raised: "Raised",
  in_flight: "In flight",
  unknown: "Ended",
};

/**
 * Shows all that is known of the chosen call.
 * @param {import("./model.js").Model} model
 */
export function showDetails(model) {
  const { calls, data, selected: call } = model;
  const panel = part("details");
  const hadFocus = panel.contains(document.activeElement);
  if (call < 0) return void fill(panel, [make("p", "hint", "No call is chosen.")]);
  const { name, place, minimal } = model.definition(call);
  const kind = model.kind(call);
  const thread = data.threads[data.tracks[calls.track[call]].thread];

  const named = model.argumentsOf(call);
  const outcome = {
    result: calls.outcome[call] || (minimal ? "Not recorded." : "Nothing."),
    raised: calls.outcome[call],
    in_flight: "It has no end in the trace: it hung, crashed, was killed or is still running.",
    unknown: "The trace does not say how.",
  }[kind];
  fill(panel, [
    make("h2", "name", name),
    make("p", "place", place || "The trace does not name its file."),
    make("h3", "", OUTCOME_HEADINGS[kind]),
    make("pre", `value ${kind}`, outcome),
    make("h3", "", calls.late[call] ? "Arguments, read after it began" : "Arguments"),
    named.length > 0
      ? pairs("arguments", named)
      : make("p", "hint", minimal ? "Not recorded: wrapped with minimal." : "None."),
    ...callersOf(model, call),
    make("h3", "", "Call"),
    pairs(
      "facts",
      [
        ["took", duration(calls.seconds[call])],
        ["began", calls.began[call]],
        ["on", thread.name],
        ["id", calls.id[call]],
        ["folded", calls.folded[call] ? `${counted(calls.folded[call], "call")} beneath it` : ""],
      ].filter(([, value]) => value),
    ),
  ]);
  if (hadFocus) panel.focus();
}

/**
 * @param {string} className
 * @param {string[][]} entries
 */
function pairs(className, entries) {
  const cells = entries.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]);
  return make("dl", className, ...cells);
}

/**
 * @param {import("./model.js").Model} model
 * @param {number} call
 */
function callersOf(model, call) {
  const { parent, skipped } = model.calls;
  const lines = [];
  for (let callee = call; parent[callee] >= 0 || skipped[callee] > 0; callee = parent[callee]) {
    const caller = parent[callee];
    if (skipped[callee]) lines.push(make("p", "hint", counted(skipped[callee], "folded caller")));
    if (caller < 0) break;
    if (lines.length >= MOST_CALLERS) {
      lines.push(button("caller hint", () => model.select(caller), "Further callers…"));
      break;
    }
    lines.push(button("caller", () => model.select(caller), ...model.spell(caller).slice(0, 2)));
  }
  return lines.length > 0 ? [make("h3", "", "Called from"), ...lines] : [];
}
