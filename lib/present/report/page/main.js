// @ts-check
import { followAddress } from "./address.js";
import { showCause } from "./cause.js";
import { showDetails } from "./details.js";
import { bindKeys, counted, part } from "./elements.js";
import { showExceptions } from "./exceptions.js";
import { FunctionTable } from "./functions.js";
import { loadData, Model } from "./model.js";
import { showOutput, showOverview } from "./overview.js";
import { Timeline } from "./timeline.js";
import { CallTree } from "./tree.js";

const model = new Model(await loadData());
const search = /** @type {HTMLInputElement} */ (part("search"));
const tabs = Array.from(part("tabs").querySelectorAll("button"));
const views = tabs.map((tab) => tab.getAttribute("aria-controls") ?? "");
const timeline = new Timeline(model);
const tree = new CallTree(model);
const table = new FunctionTable(model, (filter, call) => {
  showCalls(filter, call);
  part("tree").focus();
});

function showView() {
  document.body.dataset.view = model.view;
  tabs.forEach((tab, at) => {
    const isOpen = views[at] === model.view;
    part(views[at]).hidden = !isOpen;
    tab.ariaSelected = `${isOpen}`;
    tab.tabIndex = isOpen ? 0 : -1;
  });
  if (model.view === "calls") tree.reveal();
  showMatches();
}

function showMatches() {
  const { view, query, filter, matches, data } = model;
  search.value = query;
  const label = data.functions.find(({ number }) => `${number}` === filter)?.name;
  part("filter").hidden = !filter;
  part("filter").textContent = `${label ?? filter.replace("_", " ")} ✕`;
  let found = "";
  if (view === "functions") {
    table.render();
    found = counted(table.count, "function");
  } else if (view === "exceptions") {
    found = counted(showExceptions(model, (call) => model.select(call)), "kind");
  } else if (view === "calls" && matches) {
    const tests = [...matches].filter((node) => model.group(node)).length;
    found = (tests ? `${counted(tests, "test")}, ` : "") + counted(matches.size - tests, "call") +
      (data.summary.folded ? " among those not folded" : "");
  }
  part("found").textContent = found;
}

/**
 * Lists the calls that pass a filter, and chooses the given one or else the most telling.
 * @param {string} filter
 * @param {number} [chosen]
 */
function showCalls(filter, chosen) {
  model.open("calls");
  model.match("", filter);
  const failure = model.data.failures.find(({ call }) => model.matches?.has(call));
  model.select(chosen ?? failure?.call ?? model.matches?.values().next().value);
}

/** The likeliest suspect, or else what went wrong. */
function firstChoice() {
  const { failed: [failed], causes, failures, groups } = model.data;
  const suspect = causes[failed?.cause]?.suspects.find(({ call }) => call >= 0);
  const call = suspect?.call ?? failed?.assertion?.call ?? -1;
  if (call >= 0) return call;
  return groups.length ? model.size : failures[0]?.call ?? (model.size ? 0 : -1);
}

function bindTabs() {
  tabs.forEach((tab, at) => {
    /** @param {number} step */
    const move = (step) => {
      const next = tabs[(at + step + tabs.length) % tabs.length];
      next.focus();
      next.click();
    };
    tab.addEventListener("click", () => model.open(views[at]));
    bindKeys(tab, { ArrowRight: () => move(1), ArrowLeft: () => move(-1) });
  });
}

function bindSearch() {
  search.addEventListener("input", () => {
    model.match(search.value, model.filter);
    if (model.view === "output") model.open("calls");
  });
  search.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key === "Enter") model.selectMatch(shiftKey ? -1 : 1);
  });
  bindKeys(search, { ArrowDown: () => part("tree").focus() });
  bindKeys(document.body, { Escape: () => model.match("", "") });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
  part("filter").addEventListener("click", () => model.match(model.query, ""));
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
  calls: () => showCalls(""),
  raised: () => showCalls("raised"),
  in_flight: () => showCalls("in_flight"),
  never() {
    model.match("", "");
    table.sort("calls", false);
    model.open("functions");
  },
}, (call) => showCalls("", call));
showOutput(model);
showCause(model);
showDetails(model);
bindTabs();
bindSearch();
bindTheme();
model.addEventListener("select", () => showDetails(model));
model.addEventListener("match", showMatches);
model.addEventListener("view", showView);
followAddress(model, views, firstChoice());
