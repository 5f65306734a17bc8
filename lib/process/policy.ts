/** The ways in which the user has loosened confinement. */
export interface Policy {
  /** More folders or files that a command may change. */
  allowWrite?: string[];
  /** Lets a command reach other machines. */
  allowNetwork?: boolean;
  /** Variables to pass on although their names look like secrets. */
  allowEnv?: string[];
  /** Runs commands with no confinement at all. */
  unconfined?: boolean;
  /** Confines with this on Linux, rather than with the strongest that works. */
  mechanism?: "bubblewrap" | "landlock";
}
