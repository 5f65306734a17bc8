import { join } from "node:path";
import { ok } from "./call.ts";
import { type Files, withFolder } from "./folder.ts";

export interface Draft {
  /** The folder round `base`, which no confined command may change. */
  outside: string;
  base: string;
  draft: string;
  clean: string;
}

/** Runs `use` on a new project whose draft has had `files` written to it. */
export function withDraft(files: Files, use: (draft: Draft) => Promise<void>) {
  return withFolder({}, async (outside) => {
    const { base, draft, clean } = await ok("create_project", { base: join(outside, "project") });
    for (const [rel_path, content] of Object.entries(files)) {
      await ok("write_file", { base, rel_path, content });
    }
    await use({ outside, base, draft, clean });
  });
}
