// @ts-check
import { part } from "./elements.js";

/**
 * Keeps the view, the chosen node and the search in the address, and follows changes to it.
 * @param {import("./model.js").Model} model
 * @param {string[]} views the first is the default
 * @param {number} firstChoice
 */
export function followAddress(model, views, firstChoice) {
  const current = () => {
    const { view, selected, query, filter, calls, size } = model;
    const fields = {
      view: view === views[0] ? "" : view,
      call: calls.id[selected],
      test: selected >= size ? `${selected - size + 1}` : "",
      search: query,
      only: filter,
    };
    return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
  };
  /** The address of what is shown, and the key or input that led to it. */
  let [shown, lastGesture, gesture] = ["", "", ""];
  const read = () => {
    const fields = new URLSearchParams(location.hash.slice(1));
    const call = model.calls.id.indexOf(fields.get("call") ?? "");
    part("lost").hidden = call >= 0 || !fields.has("call");
    const group = model.size + Number(fields.get("test")) - 1;
    model.match(fields.get("search") ?? "", fields.get("only") ?? "");
    model.open(views.find((view) => view === fields.get("view")) ?? views[0]);
    model.select(call >= 0 ? call : model.group(group) ? group : firstChoice);
    [shown, lastGesture] = [current(), ""];
  };
  const write = () => {
    if (current() === shown) return;
    part("lost").hidden = true;
    // Back undoes a whole run of typing, or of arrow keys.
    const isContinued = gesture !== "" && gesture === lastGesture;
    [shown, lastGesture] = [current(), gesture];
    history[isContinued ? "replaceState" : "pushState"](null, "", shown);
  };
  addEventListener("keydown", ({ key }) => {
    gesture = /^(Arrow|Page)/.test(key) ? "moving" : "";
  }, true);
  addEventListener("input", () => gesture = "typing", true);
  addEventListener("click", () => gesture = "", true);
  addEventListener("pointerdown", () => gesture = "", true);
  addEventListener("popstate", read);
  for (const type of ["select", "match", "view"]) {
    model.addEventListener(type, () => queueMicrotask(write));
  }
  read();
}
