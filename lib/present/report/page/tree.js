// @ts-check
import { bindKeys, button, figure, fill, make, part } from "./elements.js";
import { nodeParts, rowRemarks } from "./rows.js";

const ROW_HEIGHT = 26;
const INDENT = 14;
/** Indenting starts again from the left past this depth, so that deep calls stay in sight. */
const DEEPEST_INDENT = 16;
/** In a tree of no more calls than this, the calls start open. */
const SMALL_TREE = 300;

/** The call tree. Only the rows in sight are elements, so its size does not matter. */
export class CallTree {
  #view = part("tree");
  #list = part("tree-rows");
  /** The nodes that are listed, from the top. @type {number[]} */
  #rows = [];
  /** While searching, 1 for the matches and what they hang from. @type {Uint8Array | undefined} */
  #relevant;

  /** @param {import("./model.js").Model} model */
  constructor(model) {
    const { above, size, calls: { skipped } } = model;
    this.model = model;
    this.open = new Uint8Array(above.length).fill(Number(size <= SMALL_TREE), 0, size);
    this.depths = new Int32Array(above.length);
    // Groups come after the calls, and each node otherwise after what it hangs from.
    for (let at = 0; at < above.length; at++) {
      const node = (at + size) % above.length;
      this.depths[node] = (skipped[node] ?? 0) + (this.depths[above[node]] ?? -1) + 1;
    }
    model.addEventListener("select", () => this.reveal());
    model.addEventListener("match", () => this.#narrow());
    this.#view.addEventListener("scroll", () => this.#render());
    new ResizeObserver(() => this.#render()).observe(this.#view);
    part("unfold").addEventListener("click", () => this.#setAll(true));
    part("collapse").addEventListener("click", () => this.#setAll(false));
    this.#bindKeys();
  }

  /** Opens what the chosen node hangs from, and scrolls to it. */
  reveal() {
    const { selected, above } = this.model;
    if (selected >= 0 && !this.#rows.includes(selected)) {
      for (let node = selected; node >= 0; node = above[node]) {
        if (node !== selected) this.open[node] = 1;
        if (this.#relevant) this.#relevant[node] = 1;
      }
      this.#flatten();
    }
    const top = this.#rows.indexOf(selected) * ROW_HEIGHT;
    const { scrollTop, clientHeight } = this.#view;
    const nearest = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - clientHeight));
    const isFar = Math.abs(nearest - scrollTop) > ROW_HEIGHT;
    this.#view.scrollTop = isFar ? top - clientHeight / 2 : nearest;
    this.#render();
  }

  #narrow() {
    const { matches, above } = this.model, wasNarrow = this.#relevant !== undefined;
    const relevant = this.#relevant = matches && new Uint8Array(above.length);
    for (const match of matches ?? []) {
      for (let node = match; relevant && node >= 0 && !relevant[node]; node = above[node]) {
        relevant[node] = this.open[above[node]] = 1;
      }
    }
    // Tests that a search opened are folded away again.
    if (wasNarrow && !matches) this.open.fill(0, this.model.size);
    this.#flatten();
    this.#view.scrollTop = 0;
    if (matches) this.#render();
    else this.reveal();
  }

  /** @param {boolean} isOpen */
  #setAll(isOpen) {
    this.open.fill(Number(isOpen));
    this.#flatten();
    if (this.#rows.includes(this.model.selected)) this.reveal();
    else this.#render();
  }

  /** @param {number} node */
  #below(node) {
    return this.model.below.get(node) ?? [];
  }

  #flatten() {
    this.#rows = [];
    const pending = this.#below(-1).toReversed();
    for (let node; (node = pending.pop()) !== undefined;) {
      if (this.#relevant && !this.#relevant[node]) continue;
      this.#rows.push(node);
      if (this.open[node]) {
        for (const each of this.#below(node).toReversed()) pending.push(each);
      }
    }
    this.#list.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
  }

  /**
   * Whether anything is listed beneath a row.
   * @param {number} position
   */
  #isExpanded(position) {
    return this.model.above[this.#rows[position + 1]] === this.#rows[position];
  }

  /**
   * Opening a node during a search shows all beneath it, matching or not.
   * @param {number} position
   */
  #toggle(position, isOpen = !this.#isExpanded(position)) {
    const node = this.#rows[position];
    this.open[node] = Number(isOpen);
    for (const each of this.#below(node)) if (this.#relevant && isOpen) this.#relevant[each] = 1;
    this.#flatten();
    this.#render();
  }

  #bindKeys() {
    const { model } = this;
    const here = () => this.#rows.indexOf(model.selected);
    /** @param {number} position */
    const go = (position) =>
      model.select(this.#rows[Math.max(0, Math.min(this.#rows.length - 1, position))]);
    const page = () => Math.floor(this.#view.clientHeight / ROW_HEIGHT);
    bindKeys(this.#view, {
      ArrowDown: () => go(here() + 1),
      ArrowUp: () => go(here() - 1),
      PageDown: () => go(here() + page()),
      PageUp: () => go(here() - page()),
      Home: () => go(0),
      End: () => go(Infinity),
      Enter: () => here() < 0 ? go(0) : this.#toggle(here()),
      ArrowRight: () =>
        here() < 0 || this.#isExpanded(here()) ? go(here() + 1) : this.#toggle(here()),
      ArrowLeft: () =>
        here() >= 0 && this.#isExpanded(here())
          ? this.#toggle(here())
          : model.select(model.above[model.selected]),
      "*": () => this.#setAll(true),
      "-": () => this.#setAll(false),
    });
  }

  #render() {
    const first = Math.max(0, Math.floor(this.#view.scrollTop / ROW_HEIGHT) - 5);
    const nodes = this.#rows.slice(first, first + this.#view.clientHeight / ROW_HEIGHT + 12);
    const none = this.model.matches ? "No call in this page matches." : "There are no calls.";
    const rows = nodes.map((_, at) => this.#rowAt(first + at));
    fill(this.#list, this.#rows.length > 0 ? rows : [make("p", "hint", none)]);
    const active = nodes.includes(this.model.selected) ? `node-${this.model.selected}` : "";
    this.#view.setAttribute("aria-activedescendant", active);
  }

  /** @param {number} position */
  #rowAt(position) {
    const { model } = this, node = this.#rows[position], depth = this.depths[node];
    const below = this.#below(node), isExpanded = this.#isExpanded(position);
    const isMatch = model.matches?.has(node);
    const hidden = this.#relevant && isExpanded
      ? below.filter((each) => !this.#relevant?.[each]).length
      : 0;
    const twisty = make("span", "twisty");
    const unhide = hidden > 0 &&
      button("remark link", () => this.#toggle(position, true), `${figure(hidden)} hidden`);
    if (unhide) unhide.tabIndex = -1;
    const row = make(
      "div",
      `row ${isMatch === false ? "context" : ""}`,
      twisty,
      depth >= DEEPEST_INDENT && make("span", "remark", `depth ${depth}`),
      ...nodeParts(model, node, isMatch ? model.words : []),
      unhide,
      ...rowRemarks(model, node, isExpanded),
    );
    row.id = `node-${node}`;
    row.role = "treeitem";
    row.dataset.kind = model.kind(node) ?? "";
    row.ariaLevel = `${depth + 1}`;
    row.ariaSelected = `${node === model.selected}`;
    if (below.length) row.ariaExpanded = `${isExpanded}`;
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.style.paddingLeft = `${4 + depth % DEEPEST_INDENT * INDENT}px`;
    row.addEventListener("click", ({ target, detail }) => {
      if (target === unhide) return this.#view.focus();
      // A test has nothing to show but what lies beneath it.
      const isOpening = model.group(node) && !isExpanded;
      if (target === twisty || isOpening || (detail === 2 && !model.group(node))) {
        this.#toggle(position);
      }
      model.select(node);
    });
    return row;
  }
}
