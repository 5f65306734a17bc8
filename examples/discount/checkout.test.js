const assert = require("node:assert/strict");
const { test } = require("node:test");
const { checkout } = require("./checkout.js");

test("no coupon", () => {
  assert.equal(checkout({ prices: [12] }), "paid 12");
});

test("a coupon", () => {
  assert.equal(checkout({ prices: [20, 30], coupon: "SPRING" }), "paid 45");
});

test("a coupon in lower case", () => {
  assert.equal(checkout({ prices: [75, 5], coupon: "vip" }), "paid 60");
});
