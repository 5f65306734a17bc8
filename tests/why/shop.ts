import { ouroboros } from "../support/cli.ts";
import type { Project } from "../run/project.ts";

const COUPONS = `def best_coupon(coupons, price):
    best = coupons[0]
    for off in coupons[1:]:
        if off < best:
            best = off
    return price - best
`;

/** A project whose fault is in neither the traceback nor the text of the tests that fail. */
export const SHOP = {
  "shop/__init__.py": "",
  "shop/coupons.py": COUPONS,
  "shop/cart.py": `from shop.coupons import best_coupon

def subtotal(items):
    return sum(items)

def total(items, coupons):
    price = subtotal(items)
    if coupons:
        price = best_coupon(coupons, price)
    return price
`,
  "tests/test_cart.py": `import pytest
from shop.cart import total

def test_plain():
    assert total([40, 60], []) == 100

def test_one():
    assert total([40, 60], [20]) == 80

def test_bad_item():
    with pytest.raises(TypeError):
        total(["a"], [])

def test_two():
    assert total([40, 60], [20, 28]) == 72

def test_three():
    assert total([100], [5, 28, 7]) == 72
`,
};

export const MENDED = { "shop/coupons.py": COUPONS.replace("off < best", "off > best") };

export const PYTEST = ["env", "PYTHONPATH=.", "pytest", "-q", "-p", "no:cacheprovider"];

/** A command of the tool, in the project's folder. */
export function ask({ project, env }: Project, ...args: string[]) {
  return ouroboros(args, { cwd: project, env });
}
