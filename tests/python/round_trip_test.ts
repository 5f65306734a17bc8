import assert from "node:assert/strict";
import * as fc from "fast-check";
import { CALLS, lastingPlan, MINIMAL } from "../../lib/instrument/capture.ts";
import type { Language } from "../../lib/instrument/language.ts";
import { language as python } from "../../lib/languages/python/mod.ts";
import { applyEdits, planEdits } from "../../lib/instrument/plan.ts";
import { reverse } from "../../lib/instrument/reverse.ts";
import { testWith } from "../support/toolchains.ts";

const language = python as Language;

const OPENINGS = [
  "",
  "#!/usr/bin/env python3\n",
  '"""Doc."""\n# note\nfrom __future__ import annotations; x = 1\n',
  "('two'  # pieces\n 'of doc')\n\n\f\n",
];
// Each holds one function. A tab stands for one level of indentation.
const PIECES = [
  "def f(a, /, b=(1,\n2), *c, d, **e): return a\n",
  "@property\n# between\n\nasync  def größe(self):\n\t'''\ndef no(): pass\n'''\n",
  "class A:\n\n\t@staticmethod\n\tdef m(\n):\n# margin\n\t\tyield\n",
  "if x:\n\tdef \\\n g(): ...  # 🐍\nelse: pass\n",
  "try:\n\tdef h(): '@__ouro__(1)'\nfinally: pass\n",
];

const sources = fc.record({
  opening: fc.constantFrom(...OPENINGS),
  pieces: fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 5 }),
  indent: fc.constantFrom(" ", "    ", "\t"),
  newline: fc.constantFrom("\n", "\r\n", "\r"),
  label: fc.constantFrom("a.py", `odd "it's" 🐍\\.py`),
  capture: fc.constantFrom(CALLS, MINIMAL),
});

testWith(
  ["python3"],
  "python: any layout wraps, compiles and unwraps to the same text",
  async () => {
    const wrappedSources = [];
    for (
      const { opening, pieces, indent, newline, label, capture } of await fc.sample(sources, {
        seed: 7,
        numRuns: 150,
      })
    ) {
      const text = (opening + pieces.join("")).replaceAll("\t", indent).replaceAll("\n", newline);
      const source = {
        text,
        label,
        encoding: "utf8" as const,
        extension: ".py",
        plan: lastingPlan(capture),
        facts: { levelsToHelper: 0 },
      };
      const { edits } = await planEdits(language, { ...source, entries: [] });
      const wrapped = { ...source, text: applyEdits(text, edits, language.marks) };
      const plain = await reverse(language, wrapped);
      assert.equal(plain.text, text);
      assert.deepEqual(
        plain.entries.map((entry) => entry.capture),
        pieces.map(() => capture),
        text,
      );
      wrappedSources.push(wrapped);
    }
    for (const verdict of await language.judge(wrappedSources)) {
      assert.deepEqual(verdict, {
        kind: "valid",
      });
    }
  },
);
