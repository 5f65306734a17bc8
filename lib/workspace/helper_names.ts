import { basename, dirname } from "node:path";

const HELPER_NAME = /^(_?ouroboros_runtime|OuroborosRuntime)/;

/** Whether a path is named as our helpers are. */
export function isHelperPath(path: string): boolean {
  return HELPER_NAME.test(basename(path)) || HELPER_NAME.test(basename(dirname(path)));
}

/** Whether a text is one of our helpers, of any release. */
export function isHelperText(text: string): boolean {
  return text.slice(0, 300).includes("Ouroboros runtime helper");
}
