// @ts-check
import { fill, fillSome, make, part } from "./elements.js";
import { failureButton } from "./overview.js";

/**
 * Lists each kind of exception that matches the search, where it began. Gives their number.
 * @param {import("./model.js").Model} model
 * @param {(call: number) => void} show
 */
export function showExceptions(model, show) {
  const panel = part("exceptions");
  const kinds = model.data.failures
    .filter(({ call }) => model.finds(model.text(call).toLowerCase()));
  if (kinds.length === 0) fill(panel, [make("p", "hint", "None.")]);
  else fillSome(panel, kinds, (kind) => failureButton(model, kind, show), { most: 300 });
  return kinds.length;
}
