// @ts-check
import { bindKeys, counted, duration, fill, make, part } from "./elements.js";

const ROW_HEIGHT = 26;
const INDENT = 16;
/** Indenting starts again from the left past this depth, so that deep calls stay in sight. */
const DEEPEST_INDENT = 16;
/** A tree of no more calls than this starts fully open. */
const SMALL_TREE = 300;

/** The call tree. Only the rows in sight are elements, so its size does not matter. */
export class CallTree {
  #view = part("tree");
  #list = part("tree-rows");
  /** The calls that are listed, from the top. @type {number[]} */
  #rows = [];
  /** While searching, 1 for the matches and their callers. @type {Uint8Array | undefined} */
  #relevant;

  /** @param {import("./model.js").Model} model */
  constructor(model) {
    const { parent, skipped } = model.calls;
    this.model = model;
    this.open = new Uint8Array(model.size).fill(Number(model.size <= SMALL_TREE));
    this.depths = new Int32Array(model.size);
    // Children as linked lists. The roots hang from the extra last slot.
    this.firstChild = new Int32Array(model.size + 1).fill(-1);
    this.nextSibling = new Int32Array(model.size);
    for (let call = model.size - 1; call >= 0; call--) {
      const slot = parent[call] < 0 ? model.size : parent[call];
      this.nextSibling[call] = this.firstChild[slot];
      this.firstChild[slot] = call;
    }
    parent.forEach((caller, call) => {
      this.depths[call] = skipped[call] + (caller < 0 ? 0 : this.depths[caller] + 1);
    });
    model.addEventListener("select", () => this.reveal());
    model.addEventListener("match", () => this.#narrow());
    this.#view.addEventListener("scroll", () => this.#render());
    new ResizeObserver(() => this.#render()).observe(this.#view);
    this.#bindKeys();
    this.#flatten();
  }

  /** Opens the callers of the chosen call and scrolls to it. */
  reveal() {
    const { selected, calls: { parent } } = this.model;
    if (selected >= 0 && !this.#rows.includes(selected)) {
      for (let call = selected; call >= 0; call = parent[call]) {
        if (call !== selected) this.open[call] = 1;
        if (this.#relevant) this.#relevant[call] = 1;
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
    const { matches, size, calls: { parent } } = this.model;
    const relevant = this.#relevant = matches && new Uint8Array(size);
    for (let call = size - 1; relevant && call >= 0; call--) {
      if (matches?.has(call)) relevant[call] = 1;
      if (relevant[call] && parent[call] >= 0) relevant[parent[call]] = this.open[parent[call]] = 1;
    }
    this.#flatten();
    this.#view.scrollTop = 0;
    if (matches) this.#render();
    else this.reveal();
  }

  #flatten() {
    this.#rows = [];
    const pending = [this.firstChild[this.model.size]];
    for (let call; (call = pending.pop()) !== undefined;) {
      if (call < 0) continue;
      pending.push(this.nextSibling[call]);
      if (this.#relevant && !this.#relevant[call]) continue;
      this.#rows.push(call);
      if (this.open[call]) pending.push(this.firstChild[call]);
    }
    this.#list.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
  }

  /**
   * Whether callees of the call are listed beneath it.
   * @param {number} position
   */
  #isExpanded(position) {
    return this.model.calls.parent[this.#rows[position + 1]] === this.#rows[position];
  }

  /** @param {number} position */
  #toggle(position) {
    const call = this.#rows[position];
    this.open[call] = Number(!this.#isExpanded(position));
    // Opening a call during a search shows its callees, matching or not.
    for (let child = this.firstChild[call]; child >= 0; child = this.nextSibling[child]) {
      if (this.#relevant && this.open[call]) this.#relevant[child] = 1;
    }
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
          : model.select(model.calls.parent[model.selected]),
    });
  }

  #render() {
    const first = Math.max(0, Math.floor(this.#view.scrollTop / ROW_HEIGHT) - 5);
    const calls = this.#rows.slice(first, first + this.#view.clientHeight / ROW_HEIGHT + 12);
    const none = this.model.matches ? "No call in this page matches." : "There are no calls.";
    const rows = calls.map((_, at) => this.#rowAt(first + at));
    fill(this.#list, this.#rows.length > 0 ? rows : [make("p", "hint", none)]);
    const active = calls.includes(this.model.selected) ? `call-${this.model.selected}` : "";
    this.#view.setAttribute("aria-activedescendant", active);
  }

  /** @param {number} position */
  #rowAt(position) {
    const { model } = this;
    const call = this.#rows[position];
    const depth = this.depths[call];
    const folded = model.calls.folded[call];
    const twisty = make("span", "twisty");
    const row = make(
      "div",
      `row ${model.matches?.has(call) === false ? "context" : ""}`,
      twisty,
      depth >= DEEPEST_INDENT && make("span", "remark", `depth ${depth}`),
      ...model.spell(call),
      folded > 0 && make("span", "remark", `${counted(folded, "call")} folded`),
      make("span", "took", duration(model.calls.seconds[call])),
    );
    row.id = `call-${call}`;
    row.role = "treeitem";
    row.dataset.kind = model.kind(call);
    row.ariaLevel = `${depth + 1}`;
    row.ariaSelected = `${call === model.selected}`;
    if (this.firstChild[call] >= 0) row.ariaExpanded = `${this.#isExpanded(position)}`;
    row.style.top = `${position * ROW_HEIGHT}px`;
    row.style.paddingLeft = `${4 + depth % DEEPEST_INDENT * INDENT}px`;
    row.addEventListener("click", ({ target, detail }) => {
      if (target === twisty || detail === 2) this.#toggle(position);
      model.select(call);
    });
    return row;
  }
}
