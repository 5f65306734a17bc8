import assert from "node:assert/strict";
import * as fc from "fast-check";
import { changedPart, shortened } from "../../lib/present/value_text.ts";

Deno.test("a long value loses its depths first, then its empty fields", () => {
  const value =
    "Cart(items=[Item(name='tea', price=3), Item(name='rum', price=9)], note=None, tax=2)";
  assert.equal(shortened(value, 200), value);
  assert.equal(shortened(value, 55), "Cart(items=[Item(name='tea', …), …], note=None, tax=2)");
  assert.doesNotMatch(shortened(value, 40), /note/);
  assert.match(shortened(value, 40), /^Cart\(items=.*tax=2, …\)$/);
});

Deno.test("a shortened value fits, and says that it was cut", () => {
  fc.assert(
    fc.property(fc.json(), fc.integer({ min: 1, max: 80 }), (json, most) => {
      const value = json.replaceAll(",", ", ").replaceAll('":', '": '),
        short = shortened(value, most);
      assert.ok(short.length <= most && (short === value || short.includes("…")), short);
    }),
    { seed: 3, numRuns: 500 },
  );
});

Deno.test("a changed value shows what changed", () => {
  assert.equal(
    changedPart("T(a=1, b=[1, 2], c=3)", "T(a=1, b=[1, 2, 5], c=3)"),
    "T(…, b=[…, 5], …)",
  );
  assert.equal(changedPart("[1, 2]", "[1]"), "[1]");
  assert.equal(changedPart("'a, b'", "'a, c'"), "'a, c'");
});

Deno.test("a deeply nested value is shortened, and keeps its outer levels", () => {
  const short = shortened(`${"[1, ".repeat(38)}2${"]".repeat(38)}`, 100);
  assert.ok(short.length <= 100 && short.startsWith("[1, [1, ") && short.endsWith("]]"), short);
});
