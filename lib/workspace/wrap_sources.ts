import { orRefusal, Refusal, refusals } from "../refusal.ts";
import { mapConcurrently, pacer } from "../system/pacing.ts";
import { AS_IT_IS, type CapturePlan, hasProbes } from "../instrument/capture.ts";
import { Searches } from "../system/searches.ts";
import type { Fault, Language, Source, SourceText, Verdict } from "../instrument/language.ts";
import {
  applyEdits,
  type FunctionState,
  type PlainSource,
  type Plan,
  planEdits,
  type Setbacks,
} from "../instrument/plan.ts";
import { reverse } from "../instrument/reverse.ts";
import { checkSourceSize } from "../instrument/source_bytes.ts";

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

/** A text with what its language needs to know of the project. */
export function sourceOf(
  language: Language,
  text: SourceText,
  plan: CapturePlan = AS_IT_IS,
  searches: Searches = new Searches(),
): Source {
  return { ...text, plan, facts: language.gatherFacts?.(text, searches) };
}

function refuseIfBroken(language: Language, verdict: Verdict, { errorLine }: Plan): void {
  if (verdict.kind === "broken") {
    throw refusals.syntaxError(verdict.line, verdict.cause);
  }
  if (verdict.kind === "unjudged" && errorLine && language.grammarIsReliable) {
    throw refusals.grammarError(errorLine, verdict.why);
  }
}

/** The innermost wrapped function round a fault. */
function blame(fault: Fault, wrapped: FunctionState[]): FunctionState | undefined {
  return wrapped.findLast((fn) => fn.line <= fault.line && fault.line <= fn.lastLine);
}

/** Applies the plan. A function that stops the file from building loses its probes, then its wrapping. */
async function settle(
  language: Language,
  plain: PlainSource,
  plan: Plan,
): Promise<Wrapped> {
  const setbacks: Setbacks = { unprobed: new Map(), leftOut: new Map() };
  const setBack = ({ ref, name, capture }: FunctionState, why: string): void => {
    if (capture!.watch.length) {
      throw refusals.watchDoesNotBuild(name, capture!.watch, why.replace("when wrapped", "there"));
    }
    const reasons = hasProbes(capture!) ? setbacks.unprobed : setbacks.leftOut;
    if (!reasons.has(ref)) reasons.set(ref, why);
  };
  for (let round = 1;; round++) {
    const text = applyEdits(plain.text, plan.edits, language.marks);
    const faults = plan.edits.length ? await language.verify?.(plain, text) ?? [] : [];
    if (!faults.length) return { plain, text, functions: plan.functions };

    const wrapped = plan.functions.filter((fn) => fn.capture);
    const blamed = faults.flatMap((fault) => {
      const culprit = blame(fault, wrapped);
      return culprit ? [{ culprit, ...fault }] : [];
    });
    for (const { culprit, cause } of blamed) {
      setBack(culprit, `does not build when wrapped: ${cause}`);
    }
    if (!blamed.length || round >= MAX_VERIFY_ROUNDS) {
      const reason = `the file does not build when wrapped: ${faults[0].cause}`;
      for (const each of wrapped) setBack(each, reason);
    }
    plan = await planEdits(language, plain, setbacks);
  }
}

/** Wraps sources of one language, on top of what is already wrapped in them. One result a source. */
export async function wrapSources(
  language: Language,
  sources: SourceText[],
  plan: CapturePlan,
  onPlanned: () => void = () => {},
): Promise<(Wrapped | Refusal)[]> {
  const pace = pacer(), searches = new Searches();
  const plains = await mapConcurrently(sources, 1, async (source) => {
    await pace();
    return await orRefusal(async () => {
      const plain = await reverse(language, sourceOf(language, source, plan, searches));
      checkSourceSize(plain.text.length);
      return plain;
    });
  });
  const sound = plains.filter((plain): plain is PlainSource => !(plain instanceof Refusal));
  // The judge is another process, and works while we parse.
  const [verdicts, plans] = await Promise.all([
    sound.length ? language.judge(sound) : [],
    mapConcurrently(sound, 1, async (plain) => {
      await pace();
      onPlanned();
      return await planEdits(language, plain);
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
        return { ...await settle(language, plain, plans[at]), unjudged };
      }),
  );
  return plains.map((plain) => plain instanceof Refusal ? plain : settled.shift()!);
}
