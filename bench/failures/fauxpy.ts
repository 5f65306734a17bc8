import type { Bug, Faulty } from "./bugs.ts";
export function fauxpyRank(_c: string[], _t: string, _b: Bug, _f: Faulty): Promise<undefined> {
  return Promise.resolve(undefined);
}
