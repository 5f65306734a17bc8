function set(words: string): ReadonlySet<string> {
  return new Set(words.split(" "));
}

/** Words that make up a built-in type. */
export const BUILT_IN = set(
  "void char short int long float double signed unsigned _Bool bool __int128 _Complex auto",
);

/** Words that qualify a type. */
export const QUALIFIERS = set(
  "const volatile restrict __restrict __restrict__ __const _Nullable _Nonnull _Null_unspecified",
);

/** Words of a declaration that are no part of its type. */
export const SPECIFIERS = set(
  "static extern inline __inline __inline__ __forceinline virtual explicit friend constexpr " +
    "consteval register _Noreturn noreturn __extension__ export",
);

/** Words whose parentheses hold a type. */
export const TYPE_OPERATORS = set("decltype typeof __typeof__ __typeof _Atomic _BitInt");

/** Words whose parentheses say something about a declaration. */
export const ATTRIBUTES = set(
  "__attribute__ __attribute __declspec alignas _Alignas _Pragma __asm__ __asm asm noexcept throw " +
    "explicit requires",
);

/** Words that put a tag before a type's name. */
export const TAGS = set("struct union enum class typename");

/** Words that begin a statement with a condition. */
export const CONDITIONS = set("if for while switch catch");

/** Whether a name is spelled as macros are. Short capitals, such as `T` and `DB`, are not. */
export function isMacroLike(name: string): boolean {
  return /^([A-Z][A-Z\d_]{3,}|API|FAR|_[A-Z_]\w*)$/.test(name);
}

/** Whether a type is spelled as one that is surely a number or `void`. */
export function isNumberType(type: string): boolean {
  return type.split(" ").every((word) =>
    word !== "auto" &&
    (BUILT_IN.has(word) || word === "const" ||
      /^(std::)?(s?size|ptrdiff|u?int(8|16|32|64|ptr|max))_t$/.test(word))
  );
}

/** Words before the colon that begins a part of a class. */
export const ACCESS = /^(public|protected|private|signals|slots|Q_SIGNALS|Q_SLOTS)$/;
