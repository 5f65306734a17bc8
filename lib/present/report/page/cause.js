// @ts-check
import { button, fill, make, part } from "./elements.js";

/**
 * Shows the failed test that the chosen node is part of, or was last: its assertion and suspects.
 * @param {import("./model.js").Model} model
 */
export function showCause(model) {
  const { failed: all, causes, remarks } = model.data, card = part("cause");
  if (all.length === 0) return;
  card.hidden = false;

  card.classList.toggle("several", all.length > 1);
  const fold = button(
    "",
    () => fold.ariaExpanded = `${!card.classList.toggle("closed")}`,
    make("span", "twisty"),
  );
  Object.assign(fold, {
    id: "cause-fold",
    ariaExpanded: "true",
    ariaLabel: "Assertion and suspects",
  });
  /** @param {import("../data.ts").Failed} failed */
  const show = (failed) => {
    const { name, place, outcome, message, assertion } = failed, cause = causes[failed.cause];
    fill(card, [
      make(
        "div",
        "bar",
        fold,
        make("span", `badge ${outcome}`, outcome),
        make("h2", "name", name),
        ...all.length > 1 ? testStepper(model, all.indexOf(failed)) : [],
      ),
      make(
        "div",
        "story",
        assertion
          ? choice(
            model,
            assertion.call,
            "assertion",
            make("code", "", assertion.text),
            make("span", "place", place),
          )
          : make("p", "place", place),
        message !== "" && make("pre", "value raised", message),
        ...remarks.map((remark) => make("pre", "value", remark)),
        ...cause
          ? [make("h3", "", cause.heading), ...cause.suspects.map((one) => suspectOf(model, one))]
          : [make("p", "hint", "To rank its suspects, name it with --test.")],
      ),
    ]);
  };
  let shown = all[0];
  show(shown);
  model.addEventListener("select", () => {
    const failed = model.failedOf(model.selected) ?? shown;
    if (failed !== shown) show(shown = failed);
    for (const each of card.querySelectorAll("[data-call]")) {
      each.ariaCurrent = `${each.getAttribute("data-call") === `${model.selected}`}`;
    }
  });
}

/**
 * @param {import("./model.js").Model} model
 * @param {number} position
 */
function testStepper(model, position) {
  const { failed } = model.data;
  /** @type {(step: number, label: string, sign: string) => HTMLElement} */
  const arrow = (step, label, sign) => {
    const { assertion, group } = failed[(position + step + failed.length) % failed.length];
    const element = button("plain", () => {
      model.select(assertion && assertion.call >= 0 ? assertion.call : model.size + group);
      /** @type {HTMLElement} */ (part("cause").querySelector(`[aria-label="${label}"]`)).focus();
    }, sign);
    element.ariaLabel = label;
    return element;
  };
  return [
    make("span", "count", `${position + 1} of ${failed.length}`),
    arrow(-1, "Previous failed test", "‹"),
    arrow(1, "Next failed test", "›"),
  ];
}

/**
 * @param {import("./model.js").Model} model
 * @param {import("../data.ts").Cause["suspects"][number]} suspect
 */
function suspectOf(model, { name, place, grounds, likelihood, call }) {
  const share = make("span", "");
  share.style.width = `${Math.max(4, likelihood * 100)}%`;
  const meter = make("span", "meter", share);
  meter.title = `${Math.round(likelihood * 100)}% of the suspicion`;
  return choice(
    model,
    call,
    "suspect",
    make("span", "name", name),
    make("span", "place", place),
    meter,
    make("span", "hint", grounds + (call < 0 ? "; no call of it is in the page" : "")),
  );
}

/**
 * A button that chooses a call, if the page holds that.
 * @param {import("./model.js").Model} model
 * @param {number} call
 * @param {string} className
 * @param {HTMLElement[]} children
 */
function choice(model, call, className, ...children) {
  if (call < 0) return make("div", className, ...children);
  const element = button(className, () => model.select(call), ...children);
  element.dataset.call = `${call}`;
  return element;
}
