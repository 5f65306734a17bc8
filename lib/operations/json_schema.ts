import * as z from "zod";

/** As much of JSON Schema as the adapters look at. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  items?: JsonSchema;
  prefixItems?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  required?: string[];
}

/** A schema as clients see it, without the parts that would only cost an agent's context. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    // As input, an object may have more fields, which lets later releases add some.
    io: "input",
    unrepresentable: "any",
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.minLength === 1) delete jsonSchema.minLength;
    },
  });
  return json as JsonSchema;
}

/**
 * An input schema without the keywords that some model providers refuse, or the bounds that go
 * without saying. Zod still checks them all.
 */
export function portableSchemaOf(schema: z.ZodType): JsonSchema {
  return JSON.parse(JSON.stringify(jsonSchemaOf(schema)), (key, node) => {
    if (key === "exclusiveMinimum" || (key === "minimum" && node <= 1)) return undefined;
    if (Array.isArray(node?.type)) {
      node.anyOf = node.type.map((type: string) => ({ type }));
      delete node.type;
    }
    return node;
  });
}
