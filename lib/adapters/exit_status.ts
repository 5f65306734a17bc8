/** The reply was `ok: false`. */
export const EXIT_FAILED = 1;

/** The command line itself was wrong. */
export const EXIT_USAGE = 2;
