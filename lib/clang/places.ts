// Turns clangd's positions into the user's files and lines.
import { fileURLToPath } from "node:url";
import type { Marks } from "../instrument/language.ts";
import { languageOfExtension } from "../languages/list.ts";
import { lineAt } from "../instrument/text.ts";
import { ifPresent } from "../system/files.ts";
import { isHelperPath } from "../workspace/helper_names.ts";
import { readable, readByteText } from "./source_text.ts";

/** As the Language Server Protocol has it, from 0, but `character` counts bytes. */
export interface Position {
  line: number;
  character: number;
}

/** As the Language Server Protocol has it. */
export interface Location {
  uri: string;
  range: { start: Position };
}

/** A line of the unwrapped source, from 1. */
export interface Place {
  file: string;
  line: number;
}

const KINDS =
  ("file module namespace package class method property field constructor enum interface " +
    "function variable constant string number boolean array object key null enum_member struct event " +
    "operator type_parameter").split(" ");

/** The name of an LSP symbol kind. */
export function kindName(kind: number): string {
  return KINDS[kind - 1] ?? "unknown";
}

interface FileText {
  text: string;
  lineStarts: number[];
  marks: { start: number; end: number; original: string; addedLines: number }[];
}

/** Looks up places, reading each file once. */
export class Places {
  readonly #files = new Map<string, FileText>();
  readonly #marks: Marks;

  private constructor(marks: Marks) {
    this.#marks = marks;
  }

  static async load(): Promise<Places> {
    return new Places((await languageOfExtension(".c")!.load()).language.marks);
  }

  #read(file: string): FileText {
    if (!this.#files.has(file)) {
      const text = ifPresent(() => readByteText(file)) ?? "";
      const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
      const marks = this.#marks.find(text, () => false)
        .map((mark) => ({
          ...mark,
          addedLines: lineAt(text.slice(mark.start, mark.end), Infinity) - 1,
        }));
      this.#files.set(file, { text, lineStarts, marks });
    }
    return this.#files.get(file)!;
  }

  /** Where a position lies in the plain source; nothing if it is in text of ours. */
  of(uri: string, { line, character }: Position): Place | undefined {
    const file = fileURLToPath(uri);
    if (isHelperPath(file)) return undefined;
    const { lineStarts, marks } = this.#read(file);
    const offset = (lineStarts[line] ?? Infinity) + character;
    const before = marks.filter(({ start }) => start <= offset);
    if (offset < (before.at(-1)?.end ?? 0)) return undefined;
    return { file, line: before.reduce((plain, { addedLines }) => plain - addedLines, line + 1) };
  }

  /** The user's own text on a position's line. */
  lineText(uri: string, { line }: Position): string {
    const { text, lineStarts, marks } = this.#read(fileURLToPath(uri));
    const end = lineStarts[line + 1] ?? text.length;
    let own = "", copied = lineStarts[line];
    for (const mark of marks.filter((mark) => mark.end > copied && mark.start < end)) {
      own += text.slice(copied, mark.start) + mark.original;
      copied = mark.end;
    }
    return readable(own + text.slice(copied, end)).trim().slice(0, 200);
  }
}
