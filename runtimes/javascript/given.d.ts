// What the head of a joined helper declares for the parts.
// deno-lint-ignore-file no-explicit-any

/** The global object of the process or worker, which may not be the one that a part sees. */
declare const host: any;
declare const builtin: (name: string) => any;
/** Under `run`: its variables, for a child that lost them, and the project's folders. */
declare const RUN: { environment: Record<string, string>; roots: string[] } | undefined;

declare const RECORD_BYTES: number, VALUE_CHARACTERS: number, LARGEST_VALUE_CHARACTERS: number;
declare const ITEMS_PER_LEVEL: number, COMPARED_FIELDS: number, FIRST_YIELDS: number;
declare const COUNT_INTERVAL: number, THINNING: number;
declare const TRACE_BYTES: number, SIZE_CHECK_BYTES: number;
declare const SHALLOW_DEPTH: number, SUITE_CALLS: number, STEP_REPEATS: number, HELD_STEPS: number;
declare const MESSAGE_CHARACTERS: number, STACK_FRAMES: number;
declare const SECRET_WORDS: string[], TRACE_NAME: string;
declare const CUT_MARKER: string, MASKED_MARKER: string, NOT_CAPTURED_MARKER: string;
declare const TRACE_VARIABLE: string, MAX_CALLS_VARIABLE: string, TEST_CALLS_VARIABLE: string;
declare const MAX_BYTES_VARIABLE: string, VALUE_LIMIT_VARIABLE: string, SECRETS_VARIABLE: string;
declare const FOCUS_VARIABLE: string, FOCUS_ONLY_VARIABLE: string;
