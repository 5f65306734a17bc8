import type { Project } from "./layout.ts";

/** Who commits, so that no git identity is needed. */
export const AUTHOR = { name: "Ouroboros", email: "ouroboros@localhost" };

/** A way to keep a draft's history. */
export interface Committer {
  /** The latest commit, if there is one. */
  head(project: Project): Promise<string | undefined>;
  /** Commits these files of the draft as they stand, and tells whether that changed anything. */
  commit(project: Project, files: string[], message: string): Promise<boolean>;
}
