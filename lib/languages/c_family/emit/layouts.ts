// Under `run`, each type is followed on its line by a description of itself:
//
//   struct point { int x; };   OURO_STRUCT(k3j9_0, struct point, OURO_FIELD(struct point, x, "int"))
//   class Tank {   OURO_FRIEND(Tank, OURO_FIELD(Tank, litres, "int"))   int litres; };
import type { Edit, Source } from "../../../instrument/language.ts";
import { shortHash } from "../../../instrument/text.ts";
import type { Lexed } from "../syntax/tokens.ts";
import type { Described, Types } from "../syntax/types.ts";
import { literal } from "./literals.ts";

/** The macros by which a header tells that the methods of this name have `this`, or may not. */
export function methodMacros(key: string): [method: string, fixed: string] {
  return [`OURO_M${shortHash(key, 8)}`, `OURO_S${shortHash(key, 8)}`];
}

function description(type: Described, id: string): string {
  const { name } = type;
  if (type.kind === "alias") return `OURO_ALIAS(${id}, ${literal(name)}, ${literal(type.type)})`;
  let readers = "";
  const members = type.kind === "enum"
    ? type.enumerators.map((each) => `OURO_ENUMERATOR(${each})`)
    : [
      ...type.fields.filter(({ name }) => name).map((field, at) => {
        if (field.form !== "bits") {
          return `OURO_FIELD${field.form === "array" ? "S" : ""}(${name}, ${field.name}, ${
            literal(field.type)
          })`;
        }
        if (!type.isInClass) readers += `OURO_BIT_READER(${id}_${at}, ${name}, ${field.name}) `;
        return `OURO_BITS(${id}_${at}, ${field.name})`;
      }),
      ...type.bases.map((base) => `OURO_BASE(${base})`),
    ];
  if (!members.length) return "";
  if (type.kind === "record" && type.fields.some(({ name }) => !name)) members.push("OURO_MORE");
  if (type.isInClass) return `OURO_FRIEND(${name}, ${members.join(" ")})`;
  return `${readers}OURO_${type.kind === "enum" ? "ENUM" : "STRUCT"}(${id}, ${name}, ${
    members.join(" ")
  })`;
}

/** Where lines can be added without moving any code: inside the include guard, if there is one. */
function endOfFile(text: string, { tokens, lines }: Lexed, first: number): number {
  const last = lines.findLast(({ directive }) => directive !== undefined);
  const isGuard = last && /^\s*endif/.test(last.directive!) && last.at > tokens.at(-1)!.at &&
    last.branch.start < first;
  return isGuard ? last.at : text.length;
}

/** The edits that describe a file's types. A file that is included twice describes them once. */
export function layoutEdits({ text, label, extension }: Source, file: Lexed, types: Types): Edit[] {
  const id = shortHash(label, 8), seen = `OURO_SEEN_${id}`;
  const edits = types.described.flatMap((type, place): Edit[] => {
    const described = description(type, `t${id}_${place}`);
    const once = "isInClass" in type && type.isInClass
      ? described
      : `OURO_ONCE(${seen})(${described})`;
    return described ? [{ at: type.at, text: ` OURO_QUIET ${once} OURO_LOUD ` }] : [];
  });
  const methods = [...extension.startsWith(".h") ? types.methods : []].map(([key, hasThis]) =>
    `#define ${methodMacros(key)[hasThis ? 0 : 1]} ${
      hasThis ? "OURO_HAS_THIS" : "OURO_IS_STATIC"
    }\n`
  );
  if (!edits.length && !methods.length) return [];
  // The #ifdef counts as a use of the macro.
  const macros = `\n${methods.join("")}#define ${seen} OURO_SEEN\n#ifdef ${seen}\n#endif\n`;
  return [...edits, { at: endOfFile(text, file, file.tokens[0].at), text: macros }];
}
