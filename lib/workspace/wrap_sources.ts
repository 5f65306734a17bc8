import { Refusal } from "../refusal.ts";
import { mapConcurrently, pacer } from "../system/pacing.ts";
import type { Fault, Language, Source, Verdict } from "../instrument/language.ts";
import {
  applyEdits,
  type FunctionState,
  type PlainSource,
  type Plan,
  planEdits,
  type Selection,
} from "../instrument/plan.ts";
import { reverse } from "../instrument/reverse.ts";
import { lineAt } from "../instrument/text.ts";

/** A source after wrapping. */
export interface Wrapped {
  plain: Source;
  text: string;
  functions: FunctionState[];
  /** Why the language's own parser did not check the file, if it did not. */
  unjudged?: string;
}

/** Each round of `verify` is a compile; after this many, the whole file is left plain. */
const MAX_VERIFY_ROUNDS = 8;

/** Runs `work`, giving a refusal as a value so that the other files go on. */
export async function orRefusal<T>(work: () => T | Promise<T>): Promise<T | Refusal> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

function refuseIfBroken(language: Language, verdict: Verdict, { errorLine }: Plan): void {
  if (verdict.kind === "broken") {
    const cause = verdict.cause.replace(/\.$/, "");
    throw new Refusal(`line ${verdict.line}: ${cause}. Fix the syntax error and try again.`);
  }
  if (verdict.kind === "unjudged" && errorLine && language.grammarIsReliable) {
    throw new Refusal(
      `line ${errorLine}: syntax error, going by the grammar alone (${verdict.why}).`,
    );
  }
}

/** The innermost wrapped function round a fault. */
function blame(fault: Fault, wrapped: FunctionState[], text: string): FunctionState | undefined {
  return wrapped.findLast((fn) => fn.line <= fault.line && fault.line <= lineAt(text, fn.scope[1]));
}

/** Applies the plan, leaving out whichever functions stop the file from building. */
async function settle(
  language: Language,
  plain: PlainSource,
  select: Selection,
  plan: Plan,
): Promise<Wrapped> {
  const leftOut = new Map<string, string>();
  for (let round = 1;; round++) {
    const text = applyEdits(plain.text, plan.edits, language.marks);
    const faults = plan.edits.length ? await language.verify?.(plain, text) ?? [] : [];
    if (!faults.length) return { plain, text, functions: plan.functions };

    const wrapped = plan.functions.filter((fn) => fn.detail);
    const known = leftOut.size;
    for (const fault of faults) {
      const ref = blame(fault, wrapped, plain.text)?.ref;
      if (ref && !leftOut.has(ref)) leftOut.set(ref, `does not build when wrapped: ${fault.cause}`);
    }
    if (leftOut.size === known || round === MAX_VERIFY_ROUNDS) {
      const reason = `the file does not build when wrapped: ${faults[0].cause}`;
      for (const { ref } of wrapped) leftOut.set(ref, reason);
    }
    plan = await planEdits(language, plain, select, leftOut);
  }
}

/** Wraps sources of one language, on top of what is already wrapped in them. One result a source. */
export async function wrapSources(
  language: Language,
  sources: Source[],
  select: Selection,
  onPlanned: () => void = () => {},
): Promise<(Wrapped | Refusal)[]> {
  const pace = pacer();
  const plains = await mapConcurrently(sources, 1, async (source) => {
    await pace();
    return await orRefusal(() => reverse(language, source));
  });
  const sound = plains.filter((plain): plain is PlainSource => !(plain instanceof Refusal));
  // The judge is another process, and works while we parse.
  const [verdicts, plans] = await Promise.all([
    sound.length ? language.judge(sound) : [],
    mapConcurrently(sound, 1, async (plain) => {
      await pace();
      onPlanned();
      return await planEdits(language, plain, select);
    }),
  ]);
  const settled = await mapConcurrently(
    sound,
    navigator.hardwareConcurrency,
    (plain, at) =>
      orRefusal(async (): Promise<Wrapped> => {
        const verdict = verdicts[at];
        refuseIfBroken(language, verdict, plans[at]);
        const unjudged = verdict.kind === "unjudged" ? verdict.why : undefined;
        return { ...await settle(language, plain, select, plans[at]), unjudged };
      }),
  );
  return plains.map((plain) => plain instanceof Refusal ? plain : settled.shift()!);
}
