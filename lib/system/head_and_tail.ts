/** The start of a text, ending on a whole character. */
export function head(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** The end of a text, starting on a whole character. */
export function tail(text: string, length: number): string {
  return text.slice(Math.max(0, text.length - length)).replace(/^[\udc00-\udfff]/, "");
}

/** Keeps both ends of a text that may be endless, in bounded memory. */
export class HeadAndTail {
  #head = "";
  #tail = "";
  #length = 0;
  readonly most: number;

  constructor(most: number) {
    this.most = most;
  }

  /** How many characters have passed through. */
  get length(): number {
    return this.#length;
  }

  add(text: string): this {
    this.#length += text.length;
    if (this.#head.length < this.most) this.#head += text.slice(0, this.most - this.#head.length);
    this.#tail = (this.#tail + text).slice(-this.most);
    return this;
  }

  /** At most `keep` characters of the text, and between its ends how many are missing. */
  text(keep: number = this.most): string {
    if (this.#length <= keep) return this.#head;
    const start = head(this.#head, keep >> 1), end = tail(this.#tail, keep >> 1);
    return `${start}\n… ${this.#length - start.length - end.length} characters cut …\n${end}`;
  }
}

/** Both ends of a text, `keep` characters in all, and between them how many are missing. */
export function headAndTail(text: string, keep: number): string {
  return new HeadAndTail(keep + 1).add(text).text(keep);
}
