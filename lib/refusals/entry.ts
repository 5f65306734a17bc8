/** What went wrong, and what the user can do about it. */
export type Entry = (...facts: never[]) => [cause: string, remedy: string];
