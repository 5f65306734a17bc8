import type { Entry } from "./entry.ts";

/** Refusals about drafts and their clean trees. */
export const drafts = {
  noProject: (
    base: string,
  ) => [`There is no project at ${base}.`, "Make one with create_project first."],
  baseIsFile: (
    base: string,
  ) => [`${base} is a file.`, "Give a folder, new or existing, as the base."],
  draftIsFile: (
    draft: string,
  ) => [`${draft} is a file or a link.`, "Move it, or choose another base."],
  draftOfAnotherRepository: (
    draft: string,
  ) => [`${draft} belongs to another git repository.`, "Choose another base."],
  draftHasFiles: (
    draft: string,
  ) => [`The draft at ${draft} already has files.`, "Start from a folder in a new base."],
  fromIsNoFolder: (
    path: string,
  ) => [`${path} is not a folder.`, `Give the project's folder in "from".`],
  fromInsideBase: (
    folder: string,
  ) => [`${folder} is the base or lies inside it.`, "Choose a base elsewhere."],
  badDraftPath: (
    named: string,
    why: string,
  ) => [`${JSON.stringify(named)} ${why}.`, "Give the relative path of a file in the draft."],
  notInDraft: (named: string) => [`${named} is not in the draft.`, "list_files shows what is."],
  cleanIsNoFolder: (clean: string) => [`${clean} is not a folder.`, "Move it away."],
} satisfies Record<string, Entry>;
