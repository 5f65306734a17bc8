import { headAndTail } from "../system/head_and_tail.ts";

/** The most characters that an MCP reply may take. */
const REPLY_LIMIT = 40_000;

/** What operations aim for, leaving room for the envelope and a note on what was cut. */
export const REPLY_BUDGET = REPLY_LIMIT - 2_000;

type Fields = Record<string, unknown>;

function sizeOf(value: unknown): number {
  return JSON.stringify(value)?.length ?? 0;
}

/** A smaller string, list or object, by about the given share. */
function shrink(value: unknown, share: number): unknown {
  if (typeof value === "string") return headAndTail(value, Math.floor(value.length * share));
  if (Array.isArray(value)) return value.slice(0, Math.floor(value.length * share));
  const entries = Object.entries(value as Fields);
  return Object.fromEntries(
    entries.map(([key, each]) => [key, isBulky(each) ? shrink(each, share) : each]),
  );
}

function isBulky(value: unknown): boolean {
  return sizeOf(value) > 200;
}

function describeCut(field: string, whole: unknown, kept: unknown): string {
  if (!Array.isArray(whole)) {
    return `${field} (${sizeOf(kept)} of ${sizeOf(whole)} characters kept)`;
  }
  return `${field} (the first ${(kept as unknown[]).length} of ${whole.length} kept)`;
}

/** Cuts a reply's largest fields until it fits, and says in `truncated` what was left out. */
export function fitReply(reply: Fields, remedy = "Narrow the request to get the rest."): Fields {
  if (sizeOf(reply) <= REPLY_LIMIT - 1_000) return reply;
  const fitted = { ...reply };
  const shares = new Map<string, number>();
  for (let excess; (excess = sizeOf(fitted) - REPLY_BUDGET) > 0;) {
    const [field] = Object.keys(fitted).sort((a, b) => sizeOf(fitted[b]) - sizeOf(fitted[a]));
    const step = Math.max(0.5, Math.min(0.95, 1 - excess / sizeOf(fitted[field])));
    const share = (shares.get(field) ?? 1) * step;
    shares.set(field, share);
    if (share < 1e-9) delete fitted[field];
    else fitted[field] = shrink(reply[field], share);
  }
  const cuts = [...shares.keys()].map((field) =>
    describeCut(field, reply[field], fitted[field] ?? [])
  );
  return {
    ...fitted,
    truncated: `Cut to ${REPLY_LIMIT} characters: ${cuts.join(", ")}. ${remedy}`,
  };
}
