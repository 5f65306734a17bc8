// Writes lib/adapters/library.ts from the operation table. JSR wants a public API's types spelled out,
// so they cannot be inferred from the schemas. With --check it fails if the file is stale.
import { type JsonSchema, jsonSchemaOf } from "../lib/operations/json_schema.ts";
import type { Operation } from "../lib/operations/operation.ts";
import { repliesInText } from "../lib/operations/perform.ts";
import { OPERATIONS } from "../lib/operations/table.ts";
import { docComment, writeGenerated } from "./generated_file.ts";
import { libraryTour } from "./tour.ts";

interface Field {
  name: string;
  schema: JsonSchema;
  isRequired: boolean;
}

/** Types that are spelled once: a description, then the objects whose common part each is. */
const SHARED: Record<string, [about: string, ...paths: string[]]> = {
  StartedCall: ["A call that began and did not end.", "execute.output.in_flight"],
  Confinement: ["How a command was confined.", "execute.output.confinement"],
  CommandOutcome: ["How a command ended, and what it printed.", "execute.output"],
  RunRequest: [
    "What to run, and what to record of it.",
    "trace_run.input",
    "explain_failure.input",
  ],
  CallFilters: ["Which calls of a trace to look at.", "trace_stats.input", "read_trace.input"],
  TraceSelection: [
    "Which trace to read.",
    "trace_stats.input",
    "trace_digest.input",
    "trace_coverage.input",
  ],
  TraceSummary: ["What was read of a trace.", "trace_stats.output", "read_trace.output"],
  WrapTally: ["What was wrapped, and what was not.", "wrap_file.output", "write_file.output"],
  SymbolQuery: ["Which symbol to ask about.", "references.input", "describe_symbol.input"],
};

function fieldsOf({ properties = {}, required = [] }: JsonSchema): Field[] {
  return Object.entries(properties)
    .map(([name, schema]) => ({ name, schema, isRequired: required.includes(name) }));
}

function fieldsAt(path: string): Field[] {
  const [name, side, field] = path.split(".") as [string, "input" | "output", string?];
  const whole = jsonSchemaOf(OPERATIONS.find((each) => each.name === name)![side]);
  const schema = field ? whole.properties![field] : whole;
  return fieldsOf(schema.items ?? schema);
}

function has(fields: Field[], field: Field): boolean {
  return fields.some((each) => JSON.stringify(each) === JSON.stringify(field));
}

const SHARED_TYPES = Object.entries(SHARED).map(([name, [about, ...paths]]) => ({
  name,
  about,
  fields: paths.map(fieldsAt).reduce((all, more) => all.filter((field) => has(more, field))),
})).sort((one, other) => other.fields.length - one.fields.length);

function objectType(fields: Field[], ownName?: string): string {
  const shared = SHARED_TYPES.find((type) =>
    type.name !== ownName && type.fields.every((field) => has(fields, field))
  );
  if (shared) {
    const rest = fields.filter((field) => !has(shared.fields, field));
    return rest.length ? `${shared.name} & ${objectType(rest)}` : shared.name;
  }
  const members = fields.map(({ name, schema, isRequired }) => {
    const about = [
      schema.description?.replace(/(?<=\w)$/, "."),
      schema.default && `Default: ${schema.default}.`,
    ];
    const comment = docComment(about.filter(Boolean).join(" "));
    return `${comment && `\n${comment}`}${name}${isRequired ? "" : "?"}: ${typeOf(schema)};`;
  });
  return fields.length ? `{ ${members.join(" ")} }` : "Record<string, never>";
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
  if (schema.type === "array") {
    const item = typeOf(schema.items ?? {});
    return /^\w+$/.test(item) ? `${item}[]` : `Array<${item}>`;
  }
  if (schema.type !== "object") {
    return schema.type === "integer" ? "number" : schema.type ?? "unknown";
  }
  return typeof schema.additionalProperties === "object" && !fieldsOf(schema).length
    ? `Record<string, ${typeOf(schema.additionalProperties)}>`
    : objectType(fieldsOf(schema));
}

/** The operation's call in the tour, as a program would write it. */
function exampleOf(operation: Operation, functionName: string): string {
  const call = libraryTour().find(({ name }) => name === operation.name);
  if (!call) throw new Error(`scripts/tour.ts has no call of ${operation.name}. Add one.`);
  const fields = Object.entries(call.arguments)
    .map(([name, value]) => `${name}: ${JSON.stringify(value).replaceAll('","', '", "')}`);
  return `@example \`await ${functionName}(${fields.length ? `{ ${fields.join(", ")} }` : ""})\``;
}

function declarations(operation: Operation): string {
  const name = operation.name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const type = name[0].toUpperCase() + name.slice(1);
  const input = jsonSchemaOf(operation.input);
  const reply = repliesInText(operation)
    ? "{ text: string }"
    : typeOf(jsonSchemaOf(operation.output));
  const about = docComment(
    `${operation.title}. ${operation.description}`,
    exampleOf(operation, name),
  );
  return `
/** The arguments of {@link ${name}}. */
export type ${type}Input = ${typeOf(input)};
/** What {@link ${name}} gives when it succeeds. */
export type ${type}Reply = ${reply};
${about}export function ${name}(
  input: ${type}Input${input.required?.length ? "" : " = {}"},
  options?: Options,
): Promise<Result<${type}Reply>> {
  return callOperation("${operation.name}", input, options);
}
`;
}

/** Exported, since `deno doc --lint` refuses a public type that names a private one. */
function sharedDeclaration({ name, about, fields }: typeof SHARED_TYPES[number]): string {
  return `${docComment(about)}export type ${name} = ${objectType(fields, name)};\n`;
}

await writeGenerated(
  new URL("../lib/adapters/library.ts", import.meta.url),
  `// Generated from the operation table by \`deno task generate\`.
import { callOperation, type Options, type Result } from "./library_call.ts";

${SHARED_TYPES.map(sharedDeclaration).join("")}
${OPERATIONS.map(declarations).join("")}`,
);
