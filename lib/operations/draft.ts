import * as z from "zod";
import { head } from "../system/head_and_tail.ts";
import { printable } from "../system/printable.ts";
import { defineOperation, type Operation } from "./operation.ts";
import { base, refusedFiles, textOrBytes, wrapSummary } from "./shared_fields.ts";

const rel_path = z.string().min(1).describe("Relative to the draft.");

/** As much of `text` from `offset` as takes no more than `room` characters of JSON. */
function pageOf(
  text: string,
  offset: number,
  room: number,
): { content: string; next_offset?: number } {
  let content = head(text.slice(offset), room);
  while (JSON.stringify(content).length > room) {
    content = head(content, Math.floor(content.length * 0.9));
  }
  const end = offset + content.length;
  return { content, ...(end < text.length && { next_offset: end }) };
}

const createProject = defineOperation({
  name: "create_project",
  title: "Create a draft",
  description:
    "Makes base/draft, a git repository to write and run code in, and later base/clean. " +
    "An existing draft is kept.",
  effect: "adds",
  input: z.object({
    base,
    from: z.string().min(1).optional().describe("Start with a wrapped copy of this folder."),
  }),
  output: z.object({
    base: z.string(),
    draft: z.string(),
    clean: z.string(),
    ...z.object({ ...wrapSummary, refused: refusedFiles }).partial().shape,
  }),
  cli: { command: "create", positionals: ["base"], example: "shop" },
  async run(input, context) {
    const { createProject } = await import("../draft/create.ts");
    const { project: { base, draft, clean }, imported } = await createProject(
      input.base,
      input.from,
      context,
    );
    return {
      base,
      draft,
      clean,
      ...(imported && { ...imported.summary(), refused: imported.refused }),
    };
  },
});

const writeFile = defineOperation({
  name: "write_file",
  title: "Write a file in the draft",
  description:
    "Saves a whole file and commits it. Source is instrumented first, and refused if it " +
    "does not parse.",
  effect: "overwrites",
  input: z.object({ base, rel_path, content: textOrBytes }),
  output: z.object({
    rel_path: z.string(),
    ...wrapSummary,
    wrapped: z.boolean(),
    committed: z.boolean(),
  }),
  cli: {
    command: "write",
    positionals: ["base", "rel_path"],
    stdin: "content",
    example: "shop discount.py < discount.py",
  },
  async run({ base, rel_path, content }) {
    const { writeDraftFile } = await import("../draft/write.ts");
    const { openProject } = await import("../draft/layout.ts");
    return await writeDraftFile(openProject(base), rel_path, content);
  },
});

const readFile = defineOperation({
  name: "read_file",
  title: "Read a file of the draft",
  description: "Returns a file's text. A long one comes in parts, each with next_offset.",
  effect: "reads",
  input: z.object({
    base,
    rel_path,
    unwrapped: z.boolean().optional().describe("Without the instrumentation."),
    offset: z.number().int().min(0).optional(),
  }),
  output: z.object({
    content: z.string(),
    encoding: z.literal("latin1").optional(),
    next_offset: z.number().optional(),
    note: z.string().optional(),
  }),
  cli: {
    command: "read",
    positionals: ["base", "rel_path"],
    example: "shop discount.py --unwrapped",
    render: ({ content }) =>
      content.split(/\r?\n/).map((line) => line.split("\t").map(printable).join("\t")).join("\n"),
  },
  async run({ base, rel_path, unwrapped = false, offset = 0 }, { replyBudget = Infinity }) {
    const { readDraftFile } = await import("../draft/read.ts");
    const { openProject } = await import("../draft/layout.ts");
    const file = await readDraftFile(openProject(base), rel_path, unwrapped);
    const page = pageOf(file.content, offset, replyBudget);
    const note =
      `Cut at character ${page.next_offset} of ${file.content.length}. Pass next_offset as offset for more.`;
    return { ...file, ...page, ...(page.next_offset && { note }) };
  },
});

const listFiles = defineOperation({
  name: "list_files",
  title: "List the draft's files",
  description: "Lists the draft's files, without .git, the trace and tool caches.",
  effect: "reads",
  input: z.object({ base, under: z.string().optional().describe("Only paths that start so.") }),
  output: z.object({ files: z.array(z.string()) }),
  cli: { command: "files", positionals: ["base"], example: "shop" },
  whenCut: "Pass a folder as under to list the rest.",
  async run({ base, under = "" }) {
    const { draftContents } = await import("../draft/contents.ts");
    const { openProject } = await import("../draft/layout.ts");
    const names = draftContents(openProject(base).draft)
      .map(({ relative, isDirectory }) => isDirectory ? `${relative}/` : relative);
    return { files: names.filter((name) => name.startsWith(under)) };
  },
});

const finish = defineOperation({
  name: "finish",
  title: "Copy the draft to clean",
  description: "Copies the draft to base/clean without .git, the trace, caches or built files. " +
    "The copy stays instrumented unless unwrap is set.",
  effect: "overwrites",
  input: z.object({ base, unwrap: z.boolean().optional().describe("Remove the instrumentation.") }),
  output: z.object({
    clean: z.string(),
    synced: z.array(z.string()),
    removed: z.array(z.string()),
    skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
    instrumentation_removed: z.boolean(),
    note: z.string(),
  }),
  cli: { command: "finish", positionals: ["base"], example: "shop --unwrap" },
  whenCut: "The command line's finish prints the whole lists.",
  async run({ base, unwrap = false }) {
    const { finishProject } = await import("../draft/finish.ts");
    const note = unwrap
      ? "The copy is plain source, with no helper. The draft is still instrumented."
      : "The copy is still instrumented, and records its calls when run. Pass unwrap for plain source.";
    return { ...await finishProject(base, unwrap), instrumentation_removed: unwrap, note };
  },
});

/** The operations on a draft, apart from running in it. */
export const draftOperations: Operation[] = [createProject, writeFile, readFile, listFiles, finish];
