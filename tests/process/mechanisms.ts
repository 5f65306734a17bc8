import type { Policy } from "../../lib/process/policy.ts";

/** Each way to confine on Linux: what it needs, its policy, and its command-line flags. */
export const MECHANISMS: { name: string; needs: string[]; policy: Policy; flags: string[] }[] = [
  { name: "bubblewrap", needs: ["bwrap"], policy: { mechanism: "bubblewrap" }, flags: [] },
  { name: "landlock", needs: [], policy: { mechanism: "landlock" }, flags: ["--landlock"] },
];
