import { MARKERS } from "../../format/limits.ts";

/** What stands in a value for where an object lay in one run, and what it reads as in any run. */
const ADDRESSES: [RegExp, string][] = [
  // A string that is a hexadecimal number is a value; anywhere else a long one is an address.
  [/(?<!["'\w])0x[\da-f]{6,}\b/gi, "0x"],
  [/(?<=[\w$;])@[\da-f]{5,8}(?![\w.])/g, "@"],
  [/#(PID|Reference|Port)<[\d.]+>/g, "#$1<>"],
];
const STRINGS = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
/** `<socket>`, but neither `vector<int>` nor the bytes `<<1, 2>>`. */
const OPAQUE = /(?<![\w<>])<(?!<)/;

/** Whether part of a value was cut or never read, so that equal texts may be of unequal values. */
export function isPartlyUnread(text: string): boolean {
  if (text.includes(MARKERS.cut)) return true;
  const bare = text.replace(STRINGS, '""');
  return OPAQUE.test(bare) || withoutAddresses(bare) !== bare;
}

/** The text as it would be in any run, wherever that put its objects. */
export function withoutAddresses(text: string): string {
  return ADDRESSES.reduce((text, [pattern, stub]) => text.replace(pattern, stub), text);
}
