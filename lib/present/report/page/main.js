// @ts-check
import { showDetails } from "./details.js";
import { bindKeys, counted, part } from "./elements.js";
import { FunctionTable } from "./functions.js";
import { loadData, Model } from "./model.js";
import { showOutput, showOverview } from "./overview.js";
import { Timeline } from "./timeline.js";
import { CallTree } from "./tree.js";

const model = new Model(await loadData());
const search = /** @type {HTMLInputElement} */ (part("search"));
const tabs = Array.from(part("tabs").querySelectorAll("button"));
const timeline = new Timeline(model);
const tree = new CallTree(model);
const table = new FunctionTable(model, ({ name, number }) => {
  showCalls({ label: name, test: (call) => model.definition(call).function === number });
  part("tree").focus();
});

/** @param {string | null} id */
function openTab(id) {
  for (const tab of tabs) {
    const panel = tab.getAttribute("aria-controls") ?? "";
    part(panel).hidden = panel !== id;
    tab.ariaSelected = `${panel === id}`;
    tab.tabIndex = panel === id ? 0 : -1;
  }
  if (id === "calls") tree.reveal();
  showMatches();
}

function showMatches() {
  const { query, filter, matches, data } = model;
  const onCalls = !part("calls").hidden;
  search.value = query;
  part("filter").hidden = !filter || !onCalls;
  part("filter").textContent = `${filter?.label} ✕`;
  let found = "";
  if (!part("functions").hidden) {
    table.render();
    found = counted(table.count, "function");
  } else if (onCalls && matches) {
    found = counted(matches.size, "call") + (data.summary.folded ? " among those not folded" : "");
  }
  part("found").textContent = found;
}

/**
 * Lists the calls that pass a filter, and chooses the most telling.
 * @param {import("./model.js").Filter} [filter]
 */
function showCalls(filter) {
  openTab("calls");
  model.match("", filter);
  if (!filter) return;
  const failure = model.data.failures.find(({ call }) => filter.test(call));
  model.select(failure?.call ?? model.matches?.values().next().value);
}

function bindTabs() {
  tabs.forEach((tab, at) => {
    /** @param {number} step */
    const move = (step) => {
      const next = tabs[(at + step + tabs.length) % tabs.length];
      next.focus();
      next.click();
    };
    tab.addEventListener("click", () => openTab(tab.getAttribute("aria-controls")));
    bindKeys(tab, { ArrowRight: () => move(1), ArrowLeft: () => move(-1) });
  });
}

function bindSearch() {
  search.addEventListener("input", () => {
    model.match(search.value, model.filter);
    if (!part("output").hidden) openTab("calls");
  });
  search.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") model.selectMatch(shiftKey ? -1 : 1);
  });
  bindKeys(search, { ArrowDown: () => part("tree").focus() });
  bindKeys(document.body, { Escape: () => model.match("", undefined) });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
  part("filter").addEventListener("click", () => model.match(model.query, undefined));
}

function bindTheme() {
  const { classList } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  const apply = (isDark) => {
    classList.toggle("dark", isDark);
    part("theme").textContent = isDark ? "Light" : "Dark";
    timeline.redraw();
  };
  system.addEventListener("change", () => apply(system.matches));
  part("theme").addEventListener("click", () => apply(!classList.contains("dark")));
  apply(system.matches);
}

showOverview(model, {
  calls: () => showCalls(),
  raised: () => showCalls({ label: "raised", test: (call) => model.kind(call) === "raised" }),
  in_flight: () =>
    showCalls({ label: "in flight", test: (call) => model.kind(call) === "in_flight" }),
  never() {
    model.match("", undefined);
    table.sort("calls", false);
    openTab("functions");
  },
}, (call) => {
  showCalls();
  model.select(call);
});
showOutput(model);
showDetails(model);
bindTabs();
bindSearch();
bindTheme();
model.addEventListener("select", () => showDetails(model));
model.addEventListener("match", showMatches);
openTab("calls");
if (model.size > 0) model.select(model.data.failures[0]?.call ?? 0);
