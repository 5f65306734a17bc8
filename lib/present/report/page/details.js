// @ts-check
import { button, counted, cutText, duration, fill, fillSome, make, part } from "./elements.js";
import { nodeParts } from "./rows.js";
import { callLink, SourceView } from "./source.js";

const MOST_CALLERS = 30, MOST_LISTED = 12;

/**
 * Shows all that is known of the chosen node.
 * @param {import("./model.js").Model} model
 */
export function showDetails(model) {
  const panel = part("details"), node = model.selected;
  const hadFocus = panel.contains(document.activeElement);
  if (node < 0) return void fill(panel, [make("p", "hint story", "No call is chosen.")]);
  const group = model.group(node), { name, place } = group ?? model.definition(node);
  const story = make("div", "story", ...group ? ofGroup(model, node) : ofCall(model, node));
  // Once the values have scrolled away, the heading gives them in brief.
  const brief = make("div", "call brief", ...group ? [] : model.spell(node).slice(1));
  brief.hidden = true;
  story.addEventListener("scroll", () => brief.hidden = story.scrollTop < 40);
  const heading = make(
    "div",
    "bar",
    !!group?.outcome && make("span", `badge ${group.outcome}`, group.outcome),
    make("h2", "name", name),
    brief,
    make("p", "place", place || (group ? "" : "The trace does not name its file.")),
  );
  fill(panel, [heading, story]);
  const marked = story.querySelector(".faulted") ?? story.querySelector(".suspected");
  const { top, bottom, height } = story.getBoundingClientRect(),
    box = marked?.getBoundingClientRect();
  if (box && box.bottom > bottom) story.scrollTop = box.top - top - height * 0.6;
  if (hadFocus) panel.focus({ preventScroll: true });
}

/**
 * @param {import("./model.js").Model} model
 * @param {number} node
 */
function ofGroup(model, node) {
  const below = model.below.get(node) ?? [];
  return below.length
    ? [listOf(model, below, 100)]
    : [make("p", "hint", "No call of it is in the page.")];
}

/**
 * @param {import("./model.js").Model} model
 * @param {number} call
 */
function ofCall(model, call) {
  const { calls, data } = model,
    { receiver, effects = [], wholeEffects, listing, caught } = model.extra(call);
  const { minimal } = model.definition(call), kind = model.kind(call);
  const given = [...receiver ? [receiver] : [], ...model.argumentsOf(call)];
  const ending = kind === "in_flight"
    ? "in flight: it hung, crashed, was killed or is still running"
    : calls.ending[call] ||
      (minimal ? "Values are not recorded: wrapped with minimal." : "returned");
  const source = calls.source[call] >= 0 && new SourceView(model, call);
  const unplaced = listing?.unplaced ?? model.below.get(call) ?? [];
  const passing = data.causes.flatMap(({ suspects }) => suspects)
    .find((suspect) => suspect.call === call)?.passing ?? -1;
  const test = data.groups[calls.group[call]];
  const facts = [
    ["test", test?.outcome ? `${test.name} (${test.outcome})` : ""],
    ["took", duration(calls.seconds[call])],
    ["began", calls.began[call]],
    ["on", data.threads[data.tracks[calls.track[call]].thread].name],
    ["id", calls.id[call]],
    ["folded", calls.folded[call] ? `${counted(calls.folded[call], "call")} beneath it` : ""],
  ];
  return [
    given.length > 0 && pairs("given", given),
    calls.late[call] > 0 && make("p", "hint", "The arguments were read after it began."),
    make("pre", `value ${kind}`, ending, !!caught && make("span", "remark", caught)),
    ...effects.map((effect, at) => cutText("value effect", effect, wholeEffects?.[at])),
    ...source ? [source.element, source.legend()] : [],
    ...titled("Called", unplaced.length ? [listOf(model, unplaced, MOST_LISTED)] : []),
    ...titled("In a passing test", passing >= 0 ? [callLink(model, passing)] : []),
    ...titled("Called from", callersOf(model, call)),
    ...titled("Call", [pairs("facts", facts.filter(([, value]) => value))]),
  ];
}

/** @type {(title: string, parts: HTMLElement[]) => HTMLElement[]} */
const titled = (title, parts) => parts.length ? [make("h3", "", title), ...parts] : [];

/** @type {(model: import("./model.js").Model, nodes: number[], most: number) => HTMLElement} */
const listOf = (model, nodes, most) =>
  fillSome(
    make("div", ""),
    nodes,
    (node) => button("call", () => model.select(node), ...nodeParts(model, node, [])),
    { most },
  );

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
      lines.push(button("more", () => model.select(caller), "Further callers…"));
      break;
    }
    lines.push(callLink(model, caller));
  }
  return lines;
}
