import assert from "node:assert/strict";
import { definitionsUsed } from "../../lib/present/why/definitions_used.ts";

const textsOf = (file: string, ...names: string[]) =>
  definitionsUsed(file, names).map(({ text }) => text);

Deno.test("constants, types and helpers are found, without their comments", () => {
  const python =
    'RATE = 20\ndef vat(n):\n    """Tax.\n    More.\n    """\n    return n * RATE\nx = 1';
  assert.deepEqual(textsOf(python, "vat", "RATE", "absent"), [
    "2  def vat(n):\n6      return n * RATE",
    "1  RATE = 20",
  ]);
  const go = "const (\n\tlimit = 3\n)\ntype Box struct {\n\t// Its size.\n\tn int\n}\n";
  assert.deepEqual(textsOf(go, "limit", "Box"), [
    "2  limit = 3",
    "4  type Box struct {\n6    n int\n7  }",
  ]);
  assert.deepEqual(textsOf("#define MOST 4\nstatic const int least = 1;", "least", "MOST"), [
    "2  static const int least = 1;",
    "1  #define MOST 4",
  ]);
});

Deno.test("what is long, imported or defined twice is left out", () => {
  const file = `const fs = require("fs");
function twice() {}
function twice() {}
function long() {\n${"  step();\n".repeat(8)}}
function short() {}`;
  assert.deepEqual(textsOf(file, "fs", "twice", "long", "short"), ["14  function short() {}"]);
});
