// One real call of every MCP tool, for the reference, the library's examples and other MCP clients.
import { dirname, join } from "node:path";
import checkout from "../examples/discount/checkout.js" with { type: "text" };

/** The arguments of a `tools/call` request. */
export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

const CART = `/** The price after a discount. */
int discounted(int price, int percent) { return price - price * percent / 100; }

int total(int price, int count) { return discounted(price * count, 10); }

int average(int sum) {
  int count = 0;
  return sum / count;
}
`;

const PRICES = `def shipping(weight):
    if weight > 20:
        return 5
    return 3
`;

const PRICES_TEST = `import unittest
from prices import shipping

class Shipping(unittest.TestCase):
    def test_light(self):
        self.assertEqual(shipping(2), 3)

    def test_heavy(self):
        self.assertEqual(shipping(30), 15)
`;

/** Writes the tour's files into `root`. Gives the calls in groups, each to be made in order. */
export function prepareTour(root: string): ToolCall[][] {
  const cart = join(root, "cart");
  const files = {
    "shop/checkout.js": checkout,
    // Without one, the helper would go beside any package.json above the temporary folder.
    "shop/package.json": "{}\n",
    "post/prices.py": PRICES,
    "post/test_prices.py": PRICES_TEST,
    "cart/cart.c": CART,
    "cart/compile_commands.json": JSON.stringify([
      { directory: cart, file: join(cart, "cart.c"), arguments: ["cc", "-c", "cart.c"] },
    ]),
  };
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text);
  }
  return tourOf(root, checkout.replace("COUPONS[code]", "COUPONS[code.toUpperCase()]"));
}

/** The library's examples, in order: the tour from inside its folder, and what MCP does not offer. */
export function libraryTour(): ToolCall[] {
  const path = "failing.info";
  return [
    ...tourOf("", "console.log(6 * 7);").flat(),
    { name: "trace_report", arguments: { path, output: "report.html" } },
    { name: "trace_export", arguments: { path, format: "chrome", output: "trace.json" } },
    { name: "languages", arguments: {} },
    { name: "doctor", arguments: {} },
  ];
}

function tourOf(root: string, fixed: string): ToolCall[][] {
  const [shop, base, cart, post] = ["shop", "project", "cart", "post"].map((name) =>
    join(root, name)
  );
  const [script, source] = [join(shop, "checkout.js"), join(cart, "cart.c")];
  const [trace, tests] = [join(root, "failing.info"), join(root, "tests.info")];
  const command = ["node", "checkout.js"];
  const groups: Record<string, ToolCall["arguments"]>[] = [{
    trace_run: { dir: shop, command, trace },
    trace_digest: { path: trace },
    read_trace: { path: trace, outcome: "raised", limit: 1 },
    trace_stats: { path: trace, function: "discount" },
    call_tree: { path: trace },
    value_origin: { path: trace, value: "TypeError" },
    trace_coverage: { path: trace },
    create_project: { base },
    write_file: { base, rel_path: "checkout.js", content: fixed },
    execute: { base, command },
    trace_diff: { path: trace, other: join(base, "draft/debug.info") },
    read_file: { base, rel_path: "checkout.js", unwrapped: true },
    list_files: { base },
    finish: { base, unwrap: true },
    wrap_functions: { path: script, functions: ["total"] },
    wrap_file: { path: script },
    unwrap: { path: script },
  }, {
    explain_failure: { dir: post, command: ["python3", "-m", "unittest"], trace: tests },
    trace_failures: { path: tests },
    show_call: { path: tests, name: "shipping" },
    value_origin: { path: tests, value: "5" },
    wrap_code_snippet: { code: "def twice(n):\n    return n * 2\n", language: "python" },
    lint_file: { path: source, checks: "-*,clang-analyzer-core.DivideZero" },
    document_symbols: { path: source },
    symbol_search: { query: "discounted", root: cart },
    references: { path: source, symbol: "discounted" },
    call_hierarchy: { path: source, symbol: "discounted" },
    describe_symbol: { path: source, symbol: "discounted" },
  }];
  return groups.map((group) =>
    Object.entries(group).map(([name, input]) => ({ name, arguments: input }))
  );
}
