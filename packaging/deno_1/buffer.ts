// Stands in for node:buffer, which lacks `isUtf8` in Deno 1.37.
export * from "node:buffer";
export { default } from "node:buffer";

/** Whether the bytes are valid UTF-8. */
export function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
