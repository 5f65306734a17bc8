// @ts-check
/// <reference lib="dom" />

/** @typedef {Node | string | false} Child */

/**
 * An element of the page's skeleton.
 * @param {string} id
 */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A new element. Strings become text, which is the only way that recorded values enter the page.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, children);
}

/**
 * Replaces an element's children; `false` stands for none.
 * @template {HTMLElement} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren(...children.filter((child) => child !== false));
  return parent;
}

/**
 * @param {string} className
 * @param {() => void} press
 * @param {Child[]} children
 */
export function button(className, press, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", press);
  return element;
}

/**
 * A text with each of the words marked, whatever their case.
 * @param {string} text
 * @param {string[]} words
 * @returns {Child[]}
 */
export function highlighted(text, words) {
  if (words.length === 0) return [text];
  const any = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return text.split(new RegExp(`(${any})`, "i"))
    .map((piece, at) => at % 2 ? make("mark", "", piece) : piece);
}

/**
 * Fills an element with the first of many items. A button, which `wrap` may dress, adds more.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} show
 * @param {{ most: number, wrap?: (more: HTMLElement) => HTMLElement }} options
 */
export function fillSome(parent, items, show, { most, wrap = (more) => more }) {
  const rest = items.length - most;
  const more = () => fillSome(parent, items, show, { most: most * 4, wrap });
  return fill(parent, [
    ...items.slice(0, most).map((item) => show(item)),
    rest > 0 && wrap(button("more", more, `${figure(rest)} more…`)),
  ]);
}

/**
 * A text with cut values, which a click turns into the whole one.
 * @param {string} className
 * @param {string} text
 */
export function cutText(className, text, whole = text) {
  if (whole === text) return make("span", className, text);
  const toggle = () => fill(element, [element.textContent === text ? whole : text]);
  const element = button(className, toggle, text);
  element.title = "Show the whole values";
  return element;
}

/**
 * Runs the action that a key is bound to, and leaves the browser's shortcuts alone.
 * @param {HTMLElement} element
 * @param {Record<string, () => void>} actions
 */
export function bindKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** @param {number} count */
export function figure(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number | null} seconds */
export function duration(seconds) {
  if (seconds === null) return "";
  const [scale, unit] = unitFor(seconds);
  return `${Number((seconds * scale).toPrecision(3))} ${unit}`;
}

/**
 * @param {number} seconds
 * @returns {[scale: number, unit: string]}
 */
export function unitFor(seconds) {
  return seconds >= 0.9995 ? [1, "s"] : seconds >= 9.995e-4 ? [1e3, "ms"] : [1e6, "µs"];
}
