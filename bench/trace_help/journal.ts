import { dirname } from "node:path";
import { Refusal } from "../../lib/refusal.ts";
import { ifPresent } from "../../lib/system/files.ts";
import { chat, type Message, type Model } from "./model.ts";
import { fingerprint } from "./random.ts";

const START = '{"key":"';

/** A model's replies, kept in a JSON Lines file by all that it was sent, so that a run resumes. */
export class Journal {
  readonly #replies = new Map<string, string>();

  constructor(readonly path: string, readonly model: Model) {
    const text = ifPresent(() => Deno.readTextFileSync(path)) ?? "";
    if (!START.startsWith(text.slice(0, START.length))) {
      throw new Refusal(`${path} is not a journal of replies.`, "Name another file.");
    }
    const lines = text.split("\n");
    // An interruption can tear the last line.
    if (lines.pop()) Deno.truncateSync(path, new Blob(lines.map((line) => `${line}\n`)).size);
    for (const { key, reply } of lines.map((line) => JSON.parse(line))) {
      this.#replies.set(key, reply);
    }
    Deno.mkdirSync(dirname(path), { recursive: true });
  }

  /** The model's next turn, asked for only if it is not kept. `about` labels it for a reader. */
  async reply(messages: Message[], about: string): Promise<string> {
    const key = fingerprint([this.model.name, this.model.maxTokens, messages]);
    if (!this.#replies.has(key)) {
      const reply = await chat(this.model, messages);
      const line = JSON.stringify({ key, model: this.model.name, about, reply });
      Deno.writeTextFileSync(this.path, `${line}\n`, { append: true });
      this.#replies.set(key, reply);
    }
    return this.#replies.get(key)!;
  }
}
