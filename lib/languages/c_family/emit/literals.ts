import { Buffer } from "node:buffer";

/** A C string literal of ASCII that holds `text` in UTF-8. */
export function literal(text: string): string {
  const escaped = Buffer.from(text).toString("latin1").replace(
    /["\\?]|[^ -~]/g,
    (byte) =>
      byte < " " || byte > "~"
        ? `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`
        : `\\${byte}`,
  );
  return `"${escaped}"`;
}

/** The inside of a JSON string, cut to `bytes` so that the runtime's records cannot overflow. */
export function forRecord(text: string, bytes: number): string {
  const json = (part: string): string => JSON.stringify(part).slice(1, -1);
  if (Buffer.byteLength(json(text)) <= bytes) return json(text);
  let kept = "";
  for (const character of text) {
    if (Buffer.byteLength(kept + json(character)) > bytes - 3) break;
    kept += json(character);
  }
  return `${kept}…`;
}
