import * as z from "zod";

/** Text over MCP. The command line and the library may pass bytes, in whatever encoding. */
export const textOrBytes = z.custom<string | Uint8Array>(
  (value) => typeof value === "string" || value instanceof Uint8Array,
  "Invalid input: expected string",
).meta({ type: "string" });

/** The fields of every reply that wraps. */
export const wrapSummary = {
  language: z.string().nullable(),
  functions_wrapped: z.number(),
  already_wrapped: z.number(),
  skipped: z.array(
    z.object({
      name: z.string(),
      line: z.number(),
      reason: z.string(),
      path: z.string().optional(),
    }),
  ),
  note: z.string().optional(),
};

/** Files of a folder that were left as they are. */
export const refusedFiles = z.array(z.object({ path: z.string(), error: z.string() }));

/** Names a project. */
export const base = z.string().min(1).describe(
  "The project's folder, which holds draft and clean.",
);

/** What was really enforced on a command. */
export const confinement = z.object({
  mechanism: z.string(),
  writable: z.array(z.string()),
  unreadable: z.array(z.string()),
  network: z.string(),
  withheld_variables: z.array(z.string()),
  not_enforced: z.array(z.string()),
});
