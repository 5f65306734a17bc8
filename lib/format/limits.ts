// The numbers and words of the trace format. Every runtime is given them as constants.

/** What bounds a record, a value and a trace. docs/trace-format.md explains each. */
export const LIMITS = {
  /** With its newline, a record is shorter than this. */
  recordBytes: 4096,
  valueCharacters: 200,
  /** The most that `OUROBOROS_VALUE_LIMIT` may ask for. */
  largestValueCharacters: 3000,
  itemsPerLevel: 10,
  /** Fields of one object that are compared between entry and exit. */
  comparedFields: 50,
  firstYields: 3,
  /** Counted calls between two `count` records. */
  countInterval: 4096,
  /** Callers are written at count `n` only if `n` is less than this many times its lowest set bit. */
  thinning: 16,
  traceBytes: 1 << 30,
  /** Bytes that a process writes between two looks at the trace's size. */
  sizeCheckBytes: 1 << 16,
  /** A test's own function has depth 1. Calls down to this depth get the larger limit. */
  shallowDepth: 3,
  /** A test that begins once its process has written so many calls is *late*, and writes fewer. */
  suiteCalls: 10_000,
  /** Times that a move from one line to another is written at once, in one call. */
  stepRepeats: 2,
  /** Steps held back, so that a loop's last round can be written. */
  heldSteps: 32,
  messageCharacters: 2000,
  stackFrames: 12,
} as const;

/** Text that stands in a value and is not the program's. */
export const MARKERS = { cut: "…", masked: "<masked>", notCaptured: "<not captured>" } as const;

/** A name that holds one of these, in lower case and without `_` and `-`, is a secret's. */
export const SECRET_WORDS: readonly string[] = [
  "password",
  "passwd",
  "passphrase",
  "secret",
  "apikey",
  "authorization",
  "credential",
  "privatekey",
  "accesskey",
  "accesstoken",
  "authtoken",
  "refreshtoken",
  "sessiontoken",
];

/** The environment variables that a runtime reads. */
export const VARIABLES = {
  trace: "OUROBOROS_DEBUG_INFO",
  maxCalls: "OUROBOROS_MAX_CALLS",
  testCalls: "OUROBOROS_TEST_CALLS",
  maxBytes: "OUROBOROS_MAX_BYTES",
  valueLimit: "OUROBOROS_VALUE_LIMIT",
  secrets: "OUROBOROS_SECRETS",
  focus: "OUROBOROS_FOCUS",
  focusOnly: "OUROBOROS_FOCUS_ONLY",
} as const;

/** The trace's name where no variable gives its path. */
export const TRACE_NAME = "debug.info";

/** How a trace begins, which tells one from any other file. */
export const TRACE_START: RegExp = /^\s*\{\s*"p"\s*:/;

/** A constant of a runtime: its name in `UPPER_SNAKE_CASE`, and its value. */
export type RuntimeConstant = [name: string, value: number | string | readonly string[]];

function constantsOf(
  values: Record<string, RuntimeConstant[1]>,
  suffix: string = "",
): RuntimeConstant[] {
  return Object.entries(values).map((
    [name, value],
  ) => [name.replace(/[A-Z]/g, "_$&").toUpperCase() + suffix, value]);
}

/** All of the above, for a language to spell as declarations at the head of its helper. */
export const RUNTIME_CONSTANTS: RuntimeConstant[] = [
  ...constantsOf({ ...LIMITS, secretWords: SECRET_WORDS, traceName: TRACE_NAME }),
  ...constantsOf(MARKERS, "_MARKER"),
  ...constantsOf(VARIABLES, "_VARIABLE"),
];
