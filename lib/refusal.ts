import { clang } from "./refusals/clang.ts";
import { commands } from "./refusals/commands.ts";
import { drafts } from "./refusals/drafts.ts";
import type { Entry } from "./refusals/entry.ts";
import { outputs } from "./refusals/outputs.ts";
import { sources } from "./refusals/sources.ts";
import { traces } from "./refusals/traces.ts";

const CATALOGUE = { ...clang, ...commands, ...drafts, ...outputs, ...sources, ...traces };
type Catalogue = typeof CATALOGUE;

/** A failure that the user can act on. */
export class Refusal extends Error {
  override name = "Refusal";
  constructor(override readonly cause: string, readonly remedy: string, readonly kind?: string) {
    super(`${cause} ${remedy}`);
  }
}

/** Every refusal that Ouroboros makes, as in `throw refusals.noSuchRun(3, 2)`. */
export const refusals = Object.fromEntries(
  Object.entries(CATALOGUE).map(([kind, entry]) => [
    kind,
    (...facts: never[]) => new Refusal(...(entry as Entry)(...facts), kind),
  ]),
) as { [Kind in keyof Catalogue]: (...facts: Parameters<Catalogue[Kind]>) => Refusal };

/** Runs `work`, giving a refusal as a value so that the other files go on. */
export async function orRefusal<T>(work: () => T | Promise<T>): Promise<T | Refusal> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
