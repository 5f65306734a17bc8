import assert from "node:assert/strict";
import { CHECKOUT } from "../support/cli.ts";
import released from "./fixtures/interface.json" with { type: "json" };
import { interfaceOf } from "./interface.ts";

Deno.test("every export, command, flag, tool, argument and reply field of c013a63 is still there", async () => {
  const today = await interfaceOf(CHECKOUT, "lib/adapters");
  const lost = Object.entries(released).flatMap(([subject, facts]) =>
    facts.filter((fact) => !today[subject]?.includes(fact)).map((fact) => `${subject}: ${fact}`)
  );
  assert.deepEqual(lost, []);
});
