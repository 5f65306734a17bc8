import assert from "node:assert/strict";
import * as fc from "fast-check";
import { asPath, changedPart, fieldsUsed, shortened } from "../../lib/present/value_text.ts";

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

Deno.test("a long object keeps the fields that the code names", () => {
  const cart = "Cart(owner='a rather long name', tax=Tax(rate=2, …(len 9)), note=None, …(len 14))";
  assert.equal(fieldsUsed(cart, new Set(["tax"])), "Cart(tax=Tax(rate=2, …), …)");
  assert.match(fieldsUsed(cart, new Set()), /^Cart\(owner=.*note=None, …\)$/);
  assert.equal(fieldsUsed("[1, 2, …(len 14)]", new Set()), "[1, 2, …(len 14)]");
});

Deno.test("a change to one field is told by its path", () => {
  assert.deepEqual(asPath("cart", "Cart(…, tax=Tax(rate=2, …))"), ["cart.tax.rate", "2"]);
  assert.deepEqual(asPath("cart", "Cart(a=1, …, b=2)"), ["cart", "Cart(a=1, …, b=2)"]);
});
