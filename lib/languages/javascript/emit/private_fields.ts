import type { Node } from "web-tree-sitter";
import { asciiLiteral, shortHash } from "../../../instrument/text.ts";
import { endOfCode, parts } from "../syntax/nodes.ts";
import type { FileContext } from "./editor.ts";
import type { Bracket } from "./insertions.ts";

// Only code inside a class can read its `#fields`, so one more of them hands the runtime a reader.

/** The insertion into the body of a class, if its instances have private fields. */
export function privateFields(file: FileContext, label: string, body: Node): Bracket[] {
  const names = parts(body).flatMap((member) => {
    const name = member.childForFieldName("property") ?? member.childForFieldName("name");
    const isField = member.type.endsWith("field_definition") &&
      !member.children.some(({ type }) => /^(static|accessor|declare)$/.test(type));
    return isField && name?.type === "private_property_identifier" ? [name.text] : [];
  });
  if (names.length === 0 || body.hasError) return [];
  const { enter, record, typed } = file, any = typed ? ":any" : "", at = endOfCode(body) - 1;
  // TypeScript rejects a private field that nothing reads.
  const reads = [...names, `#${record}`].map((name) => `o.${name}`);
  const key = shortHash(`${label}:${at}`, 8);
  const offer = `${enter}(-1,["${key}",[${names.map(asciiLiteral)}],(o${
    typed ? ":this" : ""
  })=>[${reads}]],this)`;
  const open = `;#${record}${any}=typeof ${enter}=="function"&&${offer};`;
  return [{ start: at, end: at + 1, open, close: "" }];
}
