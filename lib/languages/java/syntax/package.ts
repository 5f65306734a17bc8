const COMMENT = String.raw`//[^\r\n]*[\r\n]|/\*[^*]*\*+(?:[^*/][^*]*\*+)*/`;
const PACKAGE = new RegExp(String.raw`^(?:\s|${COMMENT})*package\b((?:${COMMENT}|[^;/])*);`);
const SPACING = new RegExp(String.raw`\s|${COMMENT}`, "g");

/** The package that a source declares; empty if it has none. */
export function packageOf(text: string): string {
  return PACKAGE.exec(text)?.[1].replace(SPACING, "") ?? "";
}
