// From C# 10 on, wrapped code can let the compiler tell a ref struct from other types, which makes
// it slow to compile. So under `run` that is kept for types that the project does not declare.
// Before C# 10 no expression accepts both, so a value is read only if its type is known to be no ref
// struct. The same goes for C# 10 to 12 on .NET 9 or later, whose `Func` takes one only from C# 13.

import type { Source } from "../../../instrument/language.ts";
import type { CSharpFacts } from "../project/facts.ts";
import { codeOf } from "./conditionals.ts";
import { partsOf, simpleName, type ValueType } from "./types.ts";

/** What a project's sources declare, going by their look. */
export interface Declarations {
  /** For each type, whether any of that name is a ref struct. Namespaces have a dot after them. */
  isRef: Map<string, boolean>;
  /** Aliases, and structs of which a generator may write another part. */
  unsure: Set<string>;
  /** For each member or variable, the types that it is declared with. */
  typesOf: Map<string, Set<string>>;
}

const DECLARATION =
  /\b(ref\s+(?:partial\s+)?)?(?:record\s+)?(?:class|struct|record|interface|enum)\s+@?(\w+)|\bdelegate\s[^;{=]*?(\w+)(?:<[^<>()]*>)?\s*\(/g;
const UNSURE = /\bpartial\s+struct\s+(\w+)|\busing\s+(?:unsafe\s+)?(\w+)\s*=/g;
const TYPED_NAME = /\b(?=(\w+)(?:<[^;{}=]{1,120}?>)?(\?|\[[,\]\[?]*)?\s+(\w+)\s*[(<[{;=,)])/g;
const NO_TYPE =
  /^(return|await|new|var|in|out|ref|else|is|as|and|or|not|when|throw|case|select|where|class|struct|record|interface|enum|namespace|using|public|private|protected|internal|static|operator)$/;
const PREDEFINED =
  /^(bool|s?byte|char|decimal|double|float|u?(int|long|short)|object|string|void|T([A-Z]\w*|\d)?)$/;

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

/** Reads the sources of a project. */
export function declarationsIn(texts: string[]): Declarations {
  const { isRef, unsure, typesOf }: Declarations = {
    isRef: new Map(),
    unsure: new Set(),
    typesOf: new Map(),
  };
  for (const code of texts.map(codeOf)) {
    for (const [, ref, type, delegate] of code.matchAll(DECLARATION)) {
      isRef.set(type ?? delegate, !!ref || !!isRef.get(type ?? delegate));
    }
    for (const [, last] of code.matchAll(/\bnamespace\s+(?:\w+\.)*(\w+)/g)) {
      isRef.set(`${last}.`, false);
    }
    for (const [, struct, alias] of code.matchAll(UNSURE)) unsure.add(struct ?? alias);
    for (const [, type, suffix, name] of code.matchAll(TYPED_NAME)) {
      if (NO_TYPE.test(type)) continue;
      typesOf.set(name, (typesOf.get(name) ?? new Set()).add(suffix ? "object" : type));
    }
  }
  return { isRef, unsure, typesOf };
}

function isKnownPlain(type: string, { isRef }: Declarations): boolean {
  const name = simpleName(type);
  // `Span<T>.Enumerator` is not the project's `Enumerator`.
  const owner = partsOf(type).at(-2);
  const isOwn = !owner || isRef.has(owner) || isRef.has(`${owner}.`);
  return !((isOwn ? isRef.get(name) : isRef.get(name) || undefined) ?? !STANDARD.test(name));
}

/** Whether no member or variable of this name can give a ref struct; nothing if there is none. */
export function givesPlainValue(name: string, declared: Declarations): boolean | undefined {
  const isPlain = (type: string): boolean =>
    PREDEFINED.test(type) || (isKnownPlain(type, declared) && !declared.unsure.has(type));
  const typesOf = (named: string): string[] => [...declared.typesOf.get(named) ?? []];
  // A delegate's name stands after the type that it returns.
  return declared.typesOf.has(name)
    ? typesOf(name).every((type) => isPlain(type) && typesOf(type).every(isPlain))
    : undefined;
}

/** Settles which of a source's types can be read, where the project has to say. */
export function settleTypes({ facts, plan }: Source<CSharpFacts>, types: ValueType[]): void {
  if (!facts.isOld && !plan.disposable) return;
  for (const type of types) {
    if (type.access === "span" && !facts.knowsSpans) type.access = "unreadable";
    if (type.access !== "unknown") continue;
    const declared = facts.declarations(), isPlain = isKnownPlain(type.text, declared);
    if (facts.isOld) type.access = isPlain ? "ordinary" : "unreadable";
    else if (isPlain && !declared.unsure.has(simpleName(type.text))) type.access = "ordinary";
  }
}
