// A project may make errors of its analyzers' warnings, and added code that shares a line with the
// program's breaks any rule of layout. No pragma fits in without moving lines, so the helper turns
// those rules off for as long as it is there. The attribute is conditional, and is not compiled in.

/** Each rule's prefix, with numbers and ranges of them. */
const RULES: Record<string, string> = {
  CA: "1502 1505 1506 1508 1822 2000",
  IDE: "1-4 7 8 11 21-27 34 49 55 58 59 61 320 1006 2000-2006",
  // StyleCop's rules of spacing, statements, names and layout.
  SA: "1000-1028 1106 1107 1116 1117 1119 1129 1137 1312 1313 1500-1520",
};

function numbersIn(range: string): string[] {
  const [first, last = first] = range.split("-").map(Number);
  return Array.from({ length: last - first + 1 }, (_, at) => `${first + at}`.padStart(4, "0"));
}

/** The assembly attributes that excuse wrapped code. */
export const SUPPRESSIONS: string = Object.entries(RULES)
  .flatMap(([prefix, ranges]) =>
    ranges.split(" ").flatMap(numbersIn).map((number) => prefix + number)
  )
  .map((rule) =>
    `[assembly: global::System.Diagnostics.CodeAnalysis.SuppressMessage("", "${rule}")]\n`
  )
  .join("");
