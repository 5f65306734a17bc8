// What we left in the copy the last time. A file that differs from its stamps is done again.
import { join } from "node:path";
import type { Capture } from "../instrument/capture.ts";
import type { FunctionState } from "../instrument/plan.ts";
import { removeTree, writeAtomically } from "../system/files.ts";
import { textOf } from "../system/surroundings.ts";
import type { Scratch } from "./scratch.ts";

/** A function of a selected source. It records if it has a `capture`. */
export interface PreparedFunction extends Omit<FunctionState, "kind" | "params" | "scope"> {
  /** What the plan wanted of it. */
  asked?: Capture;
}

/** What became of a selected source. */
export interface Prepared {
  /** Stands for the tool and the build files that it was wrapped with. */
  settings: string;
  functions: PreparedFunction[];
  /** Relative paths. */
  helpers: string[];
  /** Why the file was left plain. */
  refused?: string;
}

/** The stamps of a file and of its copy. */
export interface Copied {
  source: string;
  /** Of a file so fresh that it could change again under the same stamp. */
  digest?: string;
  copy: string;
  prepared?: Prepared;
}

/** By relative path. */
export interface Ledger {
  /** All that came from the project. Without it, nothing in the copy is known to be a build's. */
  listed?: Set<string>;
  files: Map<string, Copied>;
  helpers: Map<string, string>;
}

/** Takes the ledger away, so that a run killed while it copies leaves none that is out of date. */
export function takeLedger({ top }: Scratch): Ledger {
  const path = join(top, "ledger.json");
  const { listed, files, helpers } = JSON.parse(textOf(path) || "{}");
  removeTree(path);
  return { listed: listed && new Set(listed), files: new Map(files), helpers: new Map(helpers) };
}

/** Keeps the ledger for the next run. */
export function saveLedger({ top }: Scratch, { listed = new Set(), files, helpers }: Ledger): void {
  const stored = { listed: [...listed], files: [...files], helpers: [...helpers] };
  writeAtomically(join(top, "ledger.json"), JSON.stringify(stored));
}
