import assert from "node:assert/strict";
import { join } from "node:path";
import { ok } from "../support/call.ts";
import { type Files, withFolder } from "../support/folder.ts";
import { readRecords } from "../support/records.ts";
import { testWith } from "../support/toolchains.ts";

const CART = `#pragma once
namespace shop {
class Cart {
 public:
  void add(int price);
  int total() const { return total_; }
 private:
  int total_ = 0;
};
}
`;
const ADD = `#include "cart.h"

void shop::Cart::add(int price) {
  if (price > 50)
    price -= 1;
  total_ += price;
}
`;

/** Each test's name, place, outcome and failures, and what `Cart::add` did in it. */
function testsRun(files: Files, command: string) {
  return withFolder({ "cart.h": CART, "cart.cpp": ADD, ...files }, async (dir) => {
    const reply = await ok("trace_run", { dir, command: ["sh", "-c", command] }, {
      policy: { unconfined: true },
    });
    const records = readRecords(reply.debug_info);
    Deno.removeSync(join(reply.scratch, "../.."), { recursive: true });
    assert.equal(reply.returncode, 1, reply.stderr);
    const add = records.find(({ p, fn }) => p === "fn" && fn === "shop::Cart::add");
    return records.filter(({ p }) => p === "test").map(({ id, name, file, line }) => {
      const own = (kind: string) => records.filter(({ p, te }) => p === kind && te === id);
      return {
        test: `${name} ${file}:${line} ${own("end")[0]?.outcome}`,
        failures: own("fail").map((fail) => `${fail.file}:${fail.line} ${fail.message}`),
        ran: own("ran").flatMap(({ fns }) => fns).find(([f]) => f === add.f)?.slice(1),
        receivers: own("in").filter(({ f }) => f === add.f).map(({ s }) => s),
      };
    });
  });
}

testWith(
  ["g++"],
  "cpp: GoogleTest's tests are recorded, also in a child without our variables",
  async () => {
    const text = `#include <gtest/gtest.h>
#include "../cart.h"

TEST(Cart, Cheap) { shop::Cart cart; cart.add(5); cart.add(6); EXPECT_EQ(cart.total(), 11); }
TEST(Cart, Dear) {
  shop::Cart cart;
  cart.add(80);
  EXPECT_EQ(cart.total(), 80);
}
TEST(Cart, Later) { GTEST_SKIP(); }
`;
    const [cheap, dear, later] = await testsRun(
      { "tests/cart_test.cpp": text },
      "cd tests && g++ -Wall -Wextra -Werror cart_test.cpp ../cart.cpp -lgtest -lgtest_main -pthread -o app && env -i ./app",
    );
    assert.deepEqual(cheap, {
      test: "Cart.Cheap tests/cart_test.cpp:4 passed",
      failures: [],
      ran: [2, [4, 6], [], [4]],
      receivers: ["Cart(total_=0)", "Cart(total_=5)"],
    });
    assert.deepEqual([dear.test, dear.ran], ["Cart.Dear tests/cart_test.cpp:5 failed", [
      1,
      [4, 5, 6],
      [4],
      [],
    ]]);
    assert.match(
      dear.failures.join(),
      /^tests\/cart_test.cpp:8 Expected equality[^]*Which is: 79\n +80/,
    );
    assert.equal(later.test, "Cart.Later tests/cart_test.cpp:10 skipped");
  },
);

testWith(["g++"], "cpp: Catch2's tests are recorded", async () => {
  const text = `#include <catch2/catch.hpp>

#include "cart.h"

TEST_CASE("a dear item", "[cart]") {
  shop::Cart cart;
  SECTION("cheap") { cart.add(5); }
  SECTION("dear") {
    cart.add(80);
    REQUIRE(cart.total() == 80);
  }
}
`;
  assert.deepEqual(
    await testsRun({ "test.cpp": text }, "g++ test.cpp cart.cpp -lCatch2WithMain -o app && ./app"),
    [{
      test: "a dear item test.cpp:5 failed",
      failures: ["test.cpp:10 REQUIRE( cart.total() == 80 )\nwith expansion: 79 == 80"],
      ran: [2, [4, 5, 6], [4], [4]],
      receivers: ["Cart(total_=0)", "Cart(total_=0)"],
    }],
  );
});
