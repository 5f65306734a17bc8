import { asText, type Parsed } from "../scan/line.ts";
import { clip } from "../../system/phrases.ts";

const LONGEST_NAME = 1000;

/** A function as one `fn` record describes it. Overloads have a definition each. */
export interface Definition {
  name: string;
  /** The `f` of its records. */
  reference: string;
  /** The name of its receiver, if it records one. */
  self?: string;
  file: string | null;
  line: number | null;
  params: string[] | null;
  /** Wrapped with `minimal`, so that its values are empty. */
  minimal: boolean;
}

/** What readers count by: every definition of one name in one file. */
export interface TracedFunction {
  number: number;
  name: string;
  file: string | null;
  line: number | null;
}

/** The definitions that a trace has mentioned, numbered in order. */
export class Definitions {
  readonly all: Definition[] = [];
  readonly #byText = new Map<string, number>();
  readonly #byReference = new Map<string, number>();

  /** The number of the definition that an `fn` or `count` record refers to. */
  ofRecord(record: Parsed): number {
    return this.numberOf(asText(record.fn), asText(record.f));
  }

  /** The number of the definition whose `fn` record had this `f`. */
  ofReference(reference: string): number | undefined {
    return this.#byReference.get(reference);
  }

  /** Takes in an `fn` record. */
  define(record: Parsed): void {
    const number = this.ofRecord(record), definition = this.all[number];
    this.#byReference.set(definition.reference, number);
    if (typeof record.self === "string") definition.self = record.self;
    if (typeof record.file === "string") definition.file = clip(record.file, LONGEST_NAME);
    if (Number.isSafeInteger(record.line)) definition.line = record.line as number;
    if (Array.isArray(record.params)) definition.params = record.params.map(asText);
    definition.minimal = record.min === true;
  }

  /** The functions, and the function of each definition by its number. */
  functions(): { all: TracedFunction[]; of: TracedFunction[] } {
    const byIdentity = new Map<string, TracedFunction>();
    const of = this.all.map(({ name, file, line }) => {
      const identity = identityOf(name, file);
      const traced = byIdentity.get(identity) ?? { number: byIdentity.size, name, file, line };
      byIdentity.set(identity, traced);
      return traced;
    });
    return { all: [...byIdentity.values()], of };
  }

  /** The number of the definition with this `fn` and `f`. */
  numberOf(fullName: string, reference: string): number {
    const name = clip(fullName, LONGEST_NAME);
    const text = identityOf(name, clip(reference, LONGEST_NAME));
    let number = this.#byText.get(text);
    if (number === undefined) {
      number =
        this.all.push({ name, reference, file: null, line: null, params: null, minimal: false }) -
        1;
      this.#byText.set(text, number);
    }
    return number;
  }
}

/** One string for a name in a file, to match functions across traces and with source. */
export function identityOf(name: string, file: string | null): string {
  return `${file ?? ""}\0${name}`;
}
