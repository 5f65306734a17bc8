// From C# 10 on, wrapped code lets the compiler tell a ref struct from other types. Before it no
// expression accepts both, so a value is read only if its type is known to be no ref struct. The
// same goes for C# 10 to 12 on .NET 9 or later, whose `Func` takes a ref struct only from C# 13.

import { brieflyKept } from "../../system/surroundings.ts";
import type { Source } from "../../instrument/language.ts";
import { projectOf } from "./projects.ts";
import { textsBelow } from "./search.ts";
import { partsOf, simpleName, type ValueType } from "./types.ts";

const DECLARATION =
  /\b(ref\s+(?:partial\s+)?)?(?:record\s+)?(?:class|struct|record|interface|enum)\s+@?(\w+)|\bdelegate\s[^;{=]*?(\w+)(?:<[^<>()]*>)?\s*\(/g;

// Interfaces, and those standard types whose values show as more than their name.
const STANDARD = new RegExp(
  "^(I[A-Z][a-z]\\w*|Boolean|Char|S?Byte|U?Int(16|32|64|Ptr)|nu?int|Single|Double|Decimal|Half|" +
    "List|HashSet|KeyValuePair|(Value)?Task|Func|Action|Object|String|Date(Time|TimeOffset)|" +
    "TimeSpan|Guid|CultureInfo|CancellationToken|\\w*Exception|" +
    "BigInteger|Complex|Version|Uri|Type|Enum|Array|Index|Range|Rune|StringBuilder|Tuple|" +
    "Nullable|(ReadOnly)?(Memory|Collection|Dictionary)|ArraySegment|ArrayList|Hashtable|" +
    "Queue|Stack|LinkedList|(Sorted|Concurrent|Immutable)(Array|List|(Hash)?Set|Dictionary|Stack)|" +
    "DayOfWeek|DateTimeKind|StringComparison|StringSplitOptions|NumberStyles|TypeCode|" +
    "BindingFlags|RegexOptions|SeekOrigin|File(Mode|Access|Share)|HttpStatusCode)$",
);

/**
 * For each type's name in the sources below a folder, whether any such type is a ref struct. The
 * last part of each namespace is there too, with a dot after it.
 */
const declaredBelow = brieflyKept((folder: string, levels: number) => {
  const isRef = new Map<string, boolean>();
  for (const [, text] of textsBelow(folder, ".cs", levels)) {
    if (text.slice(0, 300).includes("Ouroboros runtime helper")) continue;
    for (const [, ref, type, delegate] of text.replace(/\/\/.*/g, "").matchAll(DECLARATION)) {
      isRef.set(type ?? delegate, !!ref || !!isRef.get(type ?? delegate));
    }
    for (const [, last] of text.matchAll(/\bnamespace\s+(?:\w+\.)*(\w+)/g)) {
      isRef.set(`${last}.`, false);
    }
  }
  return isRef;
});

function targetsOf(settings: string): string {
  const targets = settings.match(/<TargetFramework(s|Version)?\b[^>]*>[^<]*/g)?.join() ?? "";
  // A property of the project's own may hold them.
  return />[^<,]*\$\((?!Bundled)/.test(targets) ? settings : targets;
}

function isOld(settings: string, targets: string): boolean {
  if (!settings.includes("<LangVersion")) {
    return /[>;\s](net(standard|coreapp|[45])|v4)/.test(targets);
  }
  return /<LangVersion[^>]*>\s*[789]\b/.test(settings) ||
    (/<LangVersion[^>]*>\s*1[012]\b/.test(settings) && /[>;\s]net(9|[1-3]\d)\.0/.test(targets));
}

/** Settles, for a project held to an older C#, which of a source's types can be read. */
export function settleForOldVersions({ path, root }: Source, types: ValueType[]): void {
  if (!path) return;
  const { folder, settings } = projectOf(path, root), targets = targetsOf(settings);
  if (!isOld(settings, targets)) return;
  // The helper knows no spans where they come from a package.
  const knowsSpans = !/[>;\s](net(standard2\.0|4)|v4)/.test(targets);
  const declared = declaredBelow(root ?? folder, Infinity);
  for (const type of types) {
    if (type.access === "span" && !knowsSpans) type.access = "unreadable";
    if (type.access !== "unknown") continue;
    const name = simpleName(type.text);
    // `Span<T>.Enumerator` is not the project's `Enumerator`.
    const owner = partsOf(type.text).at(-2);
    const isOwn = !owner || declared.has(owner) || declared.has(`${owner}.`);
    const isRef = isOwn ? declared.get(name) : declared.get(name) || undefined;
    type.access = isRef ?? !STANDARD.test(name) ? "unreadable" : "ordinary";
  }
}
