// Writes lib/adapters/library.ts from the operation table. JSR wants a public API's types spelled out,
// so they cannot be inferred from the schemas. With --check it fails if the file is stale.
import { type JsonSchema, jsonSchemaOf } from "../lib/operations/json_schema.ts";
import type { Operation } from "../lib/operations/operation.ts";
import { repliesInText } from "../lib/operations/perform.ts";
import { OPERATIONS } from "../lib/operations/table.ts";
import { docComment, writeGenerated } from "./generated_file.ts";

function objectType({ properties = {}, required = [], additionalProperties }: JsonSchema): string {
  if (typeof additionalProperties === "object" && !Object.keys(properties).length) {
    return `Record<string, ${typeOf(additionalProperties)}>`;
  }
  const fields = Object.entries(properties).map(([name, field]) => {
    const about = [field.description, field.default && `Default: ${field.default}.`].filter(
      Boolean,
    );
    const optional = required.includes(name) ? "" : "?";
    return `${docComment(about.join(" "))}${name}${optional}: ${typeOf(field)};\n`;
  });
  return fields.length ? `{\n${fields.join("")}}` : "Record<string, never>";
}

function typeOf(schema: JsonSchema): string {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return [...new Set(choices.map(typeOf))].join(" | ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (Array.isArray(schema.type)) {
    return schema.type.map((type) => typeOf({ ...schema, type })).join(" | ");
  }
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  if (schema.type === "array") return `Array<${typeOf(schema.items ?? {})}>`;
  if (schema.type === "object") return objectType(schema);
  return schema.type === "integer" ? "number" : schema.type ?? "unknown";
}

function declarations(operation: Operation): string {
  const name = operation.name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const type = name[0].toUpperCase() + name.slice(1);
  const input = jsonSchemaOf(operation.input);
  const reply = repliesInText(operation)
    ? "{ text: string }"
    : typeOf(jsonSchemaOf(operation.output));
  return `
/** The arguments of {@link ${name}}. */
export type ${type}Input = ${typeOf(input)};

/** What {@link ${name}} gives when it succeeds. */
export type ${type}Reply = ${reply};

${docComment(`${operation.title}. ${operation.description}`)}export function ${name}(
  input: ${type}Input${input.required?.length ? "" : " = {}"},
  options?: Options,
): Promise<Result<${type}Reply>> {
  return callOperation("${operation.name}", input, options);
}
`;
}

await writeGenerated(
  new URL("../lib/adapters/library.ts", import.meta.url),
  `// Generated from the operation table by \`deno task generate\`.
import { callOperation, type Options, type Result } from "./library_call.ts";
${OPERATIONS.map(declarations).join("")}`,
);
