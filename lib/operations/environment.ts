import * as z from "zod";
import { LANGUAGES } from "../languages/list.ts";
import { findProgram } from "../system/programs.ts";
import { VERSION } from "../version.ts";
import { defineOperation, type Operation } from "./operation.ts";
import { confinement } from "./shared_fields.ts";

interface Tool {
  name: string;
  path: string | null;
  without_it?: string;
}

const CLANG_TOOLS = [
  ["clangd", "The symbol tools fail for C and C++."],
  ["clang-tidy", "lint_file fails."],
] as const;

function tool(name: string, path: string | undefined, cost: string): Tool {
  return path ? { name, path } : { name, path: null, without_it: cost };
}

const languages = defineOperation({
  name: "languages",
  title: "List the languages",
  description: "Lists the languages that can be instrumented.",
  effect: "reads",
  localOnly: true,
  input: z.object({}),
  output: z.object({ languages: z.array(z.string()) }),
  cli: { command: "languages", example: "" },
  run: () => Promise.resolve({ languages: LANGUAGES.map(({ name }) => name) }),
});

const doctor = defineOperation({
  name: "doctor",
  title: "Check this machine",
  description: "Says which toolchains are present, what each missing one costs, and how commands " +
    "would be confined.",
  effect: "reads",
  localOnly: true,
  input: z.object({}),
  output: z.object({
    version: z.string(),
    toolchains: z.array(
      z.object({
        name: z.string(),
        path: z.string().nullable(),
        without_it: z.string().optional(),
      }),
    ),
    confinement,
  }),
  cli: { command: "doctor", example: "" },
  async run(_, { policy = {} }) {
    const { usualConfinement } = await import("../process/confinement.ts");
    const toolchains = LANGUAGES.map(({ name, judges }) =>
      judges.length
        ? tool(
          `${name} (${judges.join(", ")})`,
          findProgram(judges),
          "Wrapping works, but only the grammar checks syntax, and the code cannot be built or run here.",
        )
        : tool(
          `${name} (node, deno)`,
          findProgram(["node", "deno"]),
          "Wrapping works; the code cannot be run here.",
        )
    );
    const { findClangProgram, installAdvice } = await import("../clang/programs.ts");
    for (const [name, cost] of CLANG_TOOLS) {
      toolchains.push(
        tool(name, (await findClangProgram(name))?.path, `${cost} ${installAdvice(name)}`),
      );
    }
    if (Deno.build.os === "linux") {
      toolchains.push(
        tool(
          "bwrap",
          findProgram(["bwrap"]),
          "Commands are confined by Landlock, which enforces less.",
        ),
      );
    }
    return { version: VERSION, toolchains, confinement: await usualConfinement(policy) };
  },
});

/** The operations that tell about the tool and the machine. */
export const environmentOperations: Operation[] = [languages, doctor];
