import { clip } from "../system/phrases.ts";

/**
 * Fills a budget of characters. A text is a function of some amounts (how many exceptions, how
 * wide a value), and each is raised in turn as far as the text still fits. What a text says about
 * its own cuts is thereby paid for exactly.
 */
export class Fit<Name extends string> {
  #length: number;

  constructor(
    readonly budget: number,
    readonly amounts: Record<Name, number>,
    readonly render: (amounts: Record<Name, number>) => string,
  ) {
    this.#length = render(amounts).length;
  }

  /** The characters still free. */
  get room(): number {
    return this.budget - this.#length;
  }

  /** Sets an amount if the text then takes at most `limit` characters, and tells whether it did. */
  reach(name: Name, amount: number, limit: number = this.budget): boolean {
    // A unit of any amount takes a character or more, so a huge one need not be rendered.
    if (amount > Math.max(this.budget, 1000)) return false;
    const { length } = this.render({ ...this.amounts, [name]: amount });
    if (length > limit) return false;
    this.amounts[name] = amount;
    this.#length = length;
    return true;
  }

  /** Raises an amount towards `most`, spending at most `allowance` characters. */
  raise(name: Name, most: number, allowance: number = Infinity): void {
    const limit = Math.min(this.budget, this.#length + allowance);
    // The whole is tried first, since it needs no word about a cut and so may fit where less won't.
    if (this.amounts[name] >= most || this.reach(name, most, limit)) return;
    for (let over = most; over - this.amounts[name] > 1;) {
      const middle = this.amounts[name] + over >> 1;
      if (!this.reach(name, middle, limit)) over = middle;
    }
  }

  /** The text. Only if the budget is too small for its barest form is it cut at the end. */
  text(): string {
    const text = this.render(this.amounts);
    const hint = "\nCut: raise budget.";
    if (text.length <= this.budget) return text;
    return this.budget < hint.length * 3
      ? clip(text, this.budget)
      : clip(text, this.budget - hint.length) + hint;
  }
}
