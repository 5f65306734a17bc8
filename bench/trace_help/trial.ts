import { Refusal } from "../../lib/refusal.ts";
import { type Arm, armTexts } from "./arms.ts";
import type { Verdict } from "./grader.ts";
import { drawQuestions, type Item, type Question } from "./questions.ts";
import type { Recording } from "./record.ts";
import type { Size } from "./subjects.ts";
import { readTruth } from "./truth.ts";

/** A run with its questions, and the text that each arm adds. */
export interface Trial extends Recording {
  items: Item[];
  texts: Record<Arm, string | undefined>;
  calls: number;
}

/** How one question went in one arm. */
export interface Outcome {
  program: string;
  size: Size;
  arm: Arm;
  kind: Question["kind"];
  verdict: Verdict;
}

/** What decides the questions and the arms of a run. */
export interface Design {
  seed: number;
  /** The most questions of each kind. */
  questions: number;
  wholeLimit: number;
}

/** Draws the questions about a run, and makes each arm's text. */
export async function prepareTrial(recording: Recording, design: Design): Promise<Trial> {
  const { subject, size, trace } = recording;
  const truth = readTruth(Deno.readTextFileSync(trace));
  const items = drawQuestions(truth, design.questions, `${design.seed} ${subject.name} ${size}`);
  if (items.length === 0) {
    throw new Refusal(`${trace} has no call to ask about.`, "Record it again.");
  }
  const texts = await armTexts(trace, design.wholeLimit);
  return { ...recording, items, texts, calls: truth.calls.length };
}
