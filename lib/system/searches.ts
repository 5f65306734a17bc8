/** Looks round a project for one request. One search serves many files; the next request looks anew. */
export class Searches {
  readonly #answers = new Map<unknown, Map<string, unknown>>();

  /** What `search` gives for this question, which is asked only the first time. */
  once<Question extends (string | number | undefined)[], Answer>(
    search: (...question: Question) => Answer,
    ...question: Question
  ): Answer {
    const answers = this.#answers.get(search) ?? new Map(), key = question.join("\0");
    this.#answers.set(search, answers);
    if (!answers.has(key)) answers.set(key, search(...question));
    return answers.get(key);
  }
}
