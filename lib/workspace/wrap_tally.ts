import type { WrappedFile } from "./wrap_files.ts";

/** A function that was asked for and left plain. */
export interface SkippedFunction {
  name: string;
  line: number;
  reason: string;
  path?: string;
}

/** A file of a folder that was left as it is. */
export interface RefusedFile {
  path: string;
  error: string;
}

/** The fields that every wrapping reply has. */
export interface WrapSummary {
  language: string | null;
  functions_wrapped: number;
  already_wrapped: number;
  skipped: SkippedFunction[];
  note?: string;
}

/** Adds up what happened to the files of one request. */
export class WrapTally {
  readonly refused: RefusedFile[] = [];
  /** Of every function seen, wrapped or not. */
  readonly names = new Set<string>();
  /** The first wrapped file's. */
  helper?: string;
  files = 0;
  #languages = new Set<string>();
  #unjudged = new Set<string>();
  #skipped: SkippedFunction[] = [];
  #fresh = 0;
  #kept = 0;
  #namesFiles: boolean;

  constructor(namesFiles = false) {
    this.#namesFiles = namesFiles;
  }

  add({ source, language, functions, helpers, unjudged }: WrappedFile): this {
    this.#languages.add(language);
    if (unjudged) this.#unjudged.add(unjudged);
    const isRecording = functions.some(({ capture }) => capture);
    if (isRecording) this.files++;
    // A file that can reach no helper carries the runtime itself.
    if (isRecording) this.helper ??= helpers[0]?.path ?? source.path;
    for (const { name, line, skip, wanted, before, capture } of functions) {
      this.names.add(name);
      if (capture && capture.values === before?.values) this.#kept++;
      else if (capture) this.#fresh++;
      else if (wanted) {
        const file = this.#namesFiles && { path: source.path };
        this.#skipped.push({ name, line, reason: skip!, ...file });
      }
    }
    return this;
  }

  summary(): WrapSummary {
    const notes = [
      this.#unjudged.size &&
      `The language's own parser did not check the syntax: ${
        [...this.#unjudged].slice(0, 3).join("; ")
      }.`,
      this.refused.length && `${this.refused.length} file(s) were left as they are: see refused.`,
      !this.names.size && "No function was found, so nothing will be recorded.",
    ].filter(Boolean);
    return {
      language: [...this.#languages].join(", ") || null,
      functions_wrapped: this.#fresh,
      already_wrapped: this.#kept,
      skipped: this.#skipped,
      ...(notes.length > 0 && { note: notes.join(" ") }),
    };
  }
}
