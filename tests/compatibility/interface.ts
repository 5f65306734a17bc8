// deno-lint-ignore-file no-explicit-any
import { join } from "node:path";
import { callProgram } from "../../lib/system/programs.ts";
import { DENO_ENV } from "../support/cli.ts";

/** Each field at any depth, as `path: type` for each type or value that it allows. */
function fieldsOf(schema: any, path = ""): string[] {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.flatMap((choice: any) => fieldsOf(choice, path));
  return [
    ...(path ? schema.enum ?? [schema.type ?? []].flat() : []).map((type: string) =>
      `${path}: ${type}`
    ),
    ...(schema.items ? fieldsOf(schema.items, `${path}[]`) : []),
    ...Object.entries(schema.properties ?? {})
      .flatMap(([name, field]) => fieldsOf(field, path ? `${path}.${name}` : name)),
  ];
}

async function listedOverMcp(checkout: string) {
  const input = ["tools/list", "prompts/list"]
    .map((method, id) => `${JSON.stringify({ jsonrpc: "2.0", id, method })}\n`).join("");
  const args = ["run", "-qA", "mcp.ts"];
  const { stdout } = await callProgram(Deno.execPath(), args, {
    cwd: checkout,
    env: DENO_ENV,
    input,
  });
  return Object.assign({}, ...stdout.trim().split("\n").map((line) => JSON.parse(line).result));
}

/** What a checkout promises to programs, as lists of facts. `adapters` is that folder's path. */
export async function interfaceOf(checkout: string, adapters: string) {
  const load = (path: string) => import(join(checkout, path));
  const { OPERATIONS } = await load("lib/operations/table.ts");
  const { jsonSchemaOf } = await load("lib/operations/json_schema.ts");
  const { flagsOf, positionalsOf, POLICY_FLAGS } = await load(`${adapters}/flags.ts`);
  const { tools, prompts } = await listedOverMcp(checkout);
  const spelled = ({ name, letter, value }: any) =>
    [`--${name}`, ...(letter ? [`-${letter}`] : [])].map((flag) => value ? `${flag} VALUE` : flag);
  const facts: Record<string, string[]> = {
    modules: Object.keys(JSON.parse(Deno.readTextFileSync(join(checkout, "deno.json"))).exports),
    programs: Object.keys(JSON.parse(Deno.readTextFileSync(join(checkout, "package.json"))).bin),
    exports: Object.keys(await load("mod.ts")),
    types: ["mod.ts", `${adapters}/library.ts`].flatMap((file) =>
      [
        ...Deno.readTextFileSync(join(checkout, file)).matchAll(
          /^export type (?:\{ (.+) \}|(\w+))/gm,
        ),
      ]
        .flatMap(([, list, one]) => one ?? list.split(", "))
    ),
    "command mcp": POLICY_FLAGS.flatMap(spelled),
  };
  for (const operation of OPERATIONS) {
    const { name, cli, input, output } = operation;
    facts[`command ${cli.command}`] = [
      `performs ${name}`,
      ...positionalsOf(operation).map(({ name }: any, at: number) => `word ${at + 1}: ${name}`),
      ...flagsOf(operation).flatMap(spelled),
    ];
    facts[`arguments of ${name}`] = fieldsOf(jsonSchemaOf(input));
    facts[`reply of ${name}`] = "shape" in output ? fieldsOf(jsonSchemaOf(output)) : ["text"];
  }
  for (const { name, inputSchema: { properties, required = [] }, outputSchema } of tools) {
    facts[`tool ${name}`] = [
      `requires ${required.join(", ")}`,
      ...Object.keys(properties),
      outputSchema ? "structured" : "text alone",
    ];
  }
  for (const { name, arguments: all } of prompts) {
    facts[`prompt ${name}`] = all.map(({ name }: any) => name);
  }
  return facts;
}
