import assert from "node:assert/strict";
import { OPERATIONS } from "../../lib/operations/table.ts";
import skill from "../../skills/ouroboros/SKILL.md" with { type: "text" };

Deno.test("the skill has the Agent Skills header, and names every tool", () => {
  const [, description] = /^---\nname: ouroboros\ndescription: (.+)\n/.exec(skill)!;
  assert.ok(description.length <= 1024 && !description.includes(": "), "a plain YAML scalar");
  const missing = OPERATIONS.filter((each) => !each.localOnly && !skill.includes(`\`${each.name}`));
  assert.deepEqual(missing.map(({ name }) => name), []);
});
