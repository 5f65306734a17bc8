/** What a part of the digest gives for some amount: its lines or, if there are none, a stub. */
export interface Section {
  lines: string[];
  /** Names what was left out whole, and the query for it. */
  stub?: string;
}
