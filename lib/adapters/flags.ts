import { resolve } from "node:path";
import { type JsonSchema, jsonSchemaOf } from "../operations/json_schema.ts";
import type { Operation } from "../operations/operation.ts";
import type { Policy } from "../process/policy.ts";

/** A `--flag` of a command. */
export interface Flag {
  name: string;
  letter?: string;
  /** What to call its value in help; a switch has none. */
  value?: string;
  repeats?: boolean;
  description: string;
}

/** A word of a command that is known by its place. */
export interface Positional {
  name: string;
  many: boolean;
  optional: boolean;
  description: string;
}

/** How the user, and only the user, loosens confinement. */
export const POLICY_FLAGS: Flag[] = [
  {
    name: "allow-write",
    value: "path",
    repeats: true,
    description: "Let commands change this too.",
  },
  { name: "allow-network", description: "Let commands reach other machines." },
  {
    name: "allow-env",
    value: "name",
    repeats: true,
    description: "Pass this variable on, although it looks like a secret.",
  },
  { name: "unconfined", description: "Run commands with no confinement at all." },
  { name: "landlock", description: "Confine with Landlock even where bubblewrap works." },
];

const CONFINED: Flag = { name: "confined", description: "Confine the command as execute does." };

/** The policy that the given flags ask for. */
export function policyFrom(flags: Record<string, unknown>, confinedOnRequest = false): Policy {
  const isRequested = [CONFINED, ...POLICY_FLAGS].some(({ name }) => name in flags);
  return {
    allowWrite: (flags["allow-write"] as string[] | undefined)?.map((path) => resolve(path)),
    allowNetwork: flags["allow-network"] === true,
    allowEnv: (flags["allow-env"] as string[] | undefined)?.flatMap((names) => names.split(",")),
    unconfined: flags.unconfined === true || (confinedOnRequest && !isRequested),
    mechanism: flags.landlock ? "landlock" : undefined,
  };
}

function flagName({ cli }: Operation, field: string): string {
  return cli.flagNames?.[field] ?? field.replaceAll("_", "-");
}

function isNumeric(schema: JsonSchema): boolean {
  return [schema.type].flat().some((type) => type === "number" || type === "integer") ||
    (schema.anyOf ?? []).some(isNumeric);
}

function fieldsOf(operation: Operation): [string, JsonSchema][] {
  return Object.entries(jsonSchemaOf(operation.input).properties ?? {});
}

/** The positional words of an operation's command. */
export function positionalsOf(operation: Operation): Positional[] {
  const { properties, required = [] } = jsonSchemaOf(operation.input);
  return (operation.cli.positionals ?? []).map((name) => ({
    name,
    many: properties![name].type === "array",
    optional: !required.includes(name) || name in (operation.cli.defaults ?? {}),
    description: properties![name].description ?? "",
  }));
}

/** The flags of an operation's command. */
export function flagsOf(operation: Operation): Flag[] {
  const { positionals = [], stdin, letters, streaming } = operation.cli;
  const own = fieldsOf(operation)
    .filter(([field]) => field !== stdin && !positionals.includes(field))
    .map(([field, schema]): Flag => ({
      name: flagName(operation, field),
      letter: letters?.[field],
      value: schema.type === "boolean"
        ? undefined
        : schema.enum?.join("|") ?? (isNumeric(schema) ? "n" : "text"),
      repeats: schema.type === "array",
      description: [schema.description, schema.default && `Default: ${schema.default}.`]
        .filter(Boolean).join(" "),
    }));
  return [
    ...own,
    ...(streaming ? [{ name: streaming.flag, description: streaming.description }] : []),
    ...(operation.cli.confinedOnRequest ? [CONFINED] : []),
    ...(operation.effect === "runs" ? POLICY_FLAGS : []),
    { name: "json", description: "Print the reply as JSON." },
  ];
}

/** An operation's input from the words and flags of its command. */
export function inputFrom(
  operation: Operation,
  words: unknown[],
  flags: Record<string, unknown>,
): Record<string, unknown> {
  const input: Record<string, unknown> = { ...operation.cli.defaults };
  const positionals = positionalsOf(operation);
  // Optional positionals get only the words that the others can spare, the first one first.
  let spare = words.filter((word) => word !== undefined).length -
    positionals.filter(({ optional }) => !optional).length;
  const placed = positionals.filter(({ optional }) => !optional || spare-- > 0)
    .map(({ name }) => name);
  for (const [field, schema] of fieldsOf(operation)) {
    const given = words[placed.indexOf(field)] ?? flags[flagName(operation, field)];
    if (given === undefined) continue;
    const isNumber = isNumeric(schema) && given !== "" && Number.isFinite(Number(given));
    input[field] = isNumber ? Number(given) : given;
  }
  return input;
}
