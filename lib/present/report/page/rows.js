// @ts-check
import { counted, duration, figure, highlighted, make } from "./elements.js";

const SIGNS = { passed: "✓", failed: "✕", skipped: "–", unfinished: "⋯" };

/**
 * A call, a test or a folder on one line.
 * @param {import("./model.js").Model} model
 * @param {number} node
 * @param {string[]} words to highlight
 */
export function nodeParts(model, node, words) {
  const group = model.group(node);
  if (!group) return model.spell(node, words);
  if (!group.outcome) return [make("span", "folder", group.name)];
  const sign = make("span", `sign ${group.outcome}`, SIGNS[group.outcome]);
  sign.role = "img";
  sign.ariaLabel = group.outcome;
  return [sign, make("span", "test", ...highlighted(group.name, words))];
}

/**
 * What a row of the tree says after its node.
 * @param {import("./model.js").Model} model
 * @param {number} node
 * @param {boolean} isExpanded
 */
export function rowRemarks(model, node, isExpanded) {
  const { folded, seconds } = model.calls, { caught } = model.extra(node);
  const failed = isExpanded ? 0 : failedBeneath(model, node);
  return [
    !!caught && make("span", "remark caught", caught),
    failed > (caught ? 1 : 0) && make("span", "remark beneath", `${figure(failed)} failed beneath`),
    folded[node] > 0 && make("span", "remark", `${counted(folded[node], "call")} folded`),
    make("span", "took", duration(seconds[node] ?? null)),
  ];
}

/**
 * A folder of tests that passed says nothing of what they raised.
 * @param {import("./model.js").Model} model
 * @param {number} node
 */
function failedBeneath(model, node) {
  const { failedBeneath: counts } = model.calls;
  if (!model.group(node)) return counts[node];
  return (model.below.get(node) ?? []).reduce(
    (sum, call) =>
      sum + (counts[call] ?? 0) + Number(["raised", "failed"].includes(model.kind(call))),
    0,
  );
}
