import type { Launch, Spawned } from "./spawn.ts";

/** What a command may touch. All paths exist, and have their links resolved. */
export interface Bounds {
  writable: string[];
  unreadable: string[];
  network: boolean;
  /** Shows one folder in the place of another. Only a mechanism that `canMount` gets it. */
  mount?: Mount;
}

/** `copy` appears at `project`, and the real project, read-only, at `original`. */
export interface Mount {
  copy: string;
  project: string;
  original: string;
  /** A file that stays writable below `original`, by its relative path. */
  except?: string;
  /** Folders outside the project that must not change either. */
  readOnly: string[];
}

/** What a mechanism really does on this machine. */
export interface Enforcement {
  /** What the command can reach when the user has not allowed the network. */
  network: string;
  /** Places outside the bounds that stay writable. */
  alsoWritable: string[];
  gaps: string[];
}

/** A way to have the kernel bind a command and all its descendants. */
export interface Mechanism {
  name: string;
  canMount: boolean;
  enforcement: Enforcement;
  spawn(launch: Launch, bounds: Bounds): Promise<Spawned>;
}
