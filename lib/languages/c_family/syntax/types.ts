// The structs, classes, enums and typedefs that a file declares outside functions, so that values
// of them can be shown. A field that is not surely one is left out, and the gap is marked.
import { type Declarator, readDeclaration, readDeclarators } from "./declarations.ts";
import { readHead } from "./heads.ts";
import type { Dialect } from "./locate.ts";
import { macrosOf } from "./skips.ts";
import { endOf, type Lexed, skipAngles, skipGroup, spell, type Token } from "./tokens.ts";
import { ACCESS, ATTRIBUTES, isMacroLike, isNumberType, TAGS } from "./words.ts";

/** A type, and the offset at which its description can stand. */
export type Described =
  & { at: number; name: string }
  & (
    | { kind: "record"; isInClass: boolean; fields: Declarator[]; bases: string[] }
    | { kind: "enum"; isInClass: boolean; enumerators: string[] }
    | { kind: "alias"; type: string }
  );

/** Stands among a record's fields for those that are left out. */
const UNKNOWN: Declarator = { name: "", type: "", form: "plain", isInitialised: false };
const NO_FIELD = /^(static|typedef|using|friend|template|operator|_Static_assert|static_assert)$/;

/** What a file declares. */
export interface Types {
  described: Described[];
  /** By `Class::name`: whether every method of that name surely has `this`. */
  methods: Map<string, boolean>;
}

/** One declaration of a scope: its tokens from `from` up to `to`, and the brace of a type's body. */
interface Member {
  from: number;
  to: number;
  open?: number;
  kind?: "namespace" | "class" | "enum";
  path?: string[];
}

function* membersOf(
  tokens: Token[],
  from: number,
  to: number,
  cpp: boolean,
  owner?: string,
): Generator<Member> {
  let member: Member = { from, to };
  for (let at = from; at < to; at = skipGroup(tokens, at) + 1) {
    const { text } = tokens[at];
    const head = text === "{" && !member.kind
      ? readHead(tokens, member.from, at, { cpp, owner })
      : undefined;
    const isEnum = head?.kind === "other" &&
      tokens.slice(member.from, at).some(({ text }) => text === "enum");
    if (head?.kind === "class" || head?.kind === "namespace") {
      Object.assign(member, head, { open: at });
    } else if (isEnum) Object.assign(member, { kind: "enum", open: at });
    const ends = text === ";" || head?.kind === "namespace" || head?.kind === "function";
    if (ends) yield { ...member, to: at };
    if (ends || (text === ":" && ACCESS.test(tokens[at - 1]?.text))) {
      member = { from: skipGroup(tokens, at) + 1, to };
    }
  }
}

/** The words between `struct` or `enum` and the body or bases, if they are surely its name alone. */
function tagOf(
  tokens: Token[],
  { from, open }: Member,
): { keyword: number; tag?: string; colon: number } | undefined {
  let keyword = from;
  for (
    ;
    keyword < open! && !/^(struct|class|enum|union)$/.test(tokens[keyword].text);
    keyword = skipGroup(tokens, keyword) + 1
  ) {
    if (tokens[keyword].text === "<") keyword = skipAngles(tokens, keyword, open!);
  }
  let words: string[] = [], at = keyword + 1;
  for (; at < open! && tokens[at].text !== ":"; at = skipGroup(tokens, at) + 1) {
    const { text, word } = tokens[at];
    if (text === "<") at = skipAngles(tokens, at, open!);
    else if (text === "::") words = [];
    else if (word && tokens[at + 1].text === "(" && !ATTRIBUTES.has(text)) return undefined;
    else if (word && !ATTRIBUTES.has(text) && !/^(final|class|struct)$/.test(text)) {
      words.push(text);
    }
  }
  if (words.length > 1) words = words.filter((word) => !isMacroLike(word));
  const isSure = words.length === 1 || at === keyword + 1;
  const isWhole = tokens.slice(keyword, open).every(({ branch }) =>
    branch === tokens[open!].branch
  );
  return isSure && isWhole && tokens[keyword].text !== "union"
    ? { keyword, tag: words[0], colon: at }
    : undefined;
}

/** The tokens between commas, from `from` up to `to`. */
function listed(tokens: Token[], from: number, to: number): Token[][] {
  const items: Token[][] = [];
  for (let start = from, at = from; at <= to; at = skipGroup(tokens, at) + 1) {
    if (at < to && tokens[at].text === "<") at = skipAngles(tokens, at, to);
    if (at < to && tokens[at].text !== ",") continue;
    if (at > start) items.push(tokens.slice(start, at));
    if (at === to) break;
    start = at + 1;
  }
  return items;
}

class TypeReader implements Types {
  readonly described: Described[] = [];
  readonly methods = new Map<string, boolean>();
  #linkages?: number[][];

  constructor(private readonly file: Lexed, private readonly dialect: Dialect) {}

  /** Reads a namespace, a file, or the class named `owner`, whose fields it gives. */
  scope(from: number, to: number, owner?: string): Declarator[] {
    const { tokens } = this.file, fields: Declarator[] = [];
    for (const member of membersOf(tokens, from, to, this.dialect !== "c", owner)) {
      const first = tokens[member.from].text,
        isSure = tokens[member.to].branch === tokens[from - 1]?.branch;
      const add = (found: Declarator[]): number =>
        fields.push(...isSure ? found : found.map(() => UNKNOWN));
      if (member.kind === "namespace") {
        this.scope(member.open! + 1, skipGroup(tokens, member.open!));
      } else if (member.kind) add(this.#type(member, owner));
      else if (owner !== undefined) add(this.#field(member, owner));
      else if (first === "typedef") {
        this.#alias(readDeclaration(tokens, member.from + 1, member.to), member);
      }
    }
    return fields;
  }

  /** Whether `extern "C"` may hold a token, in which case a class there can have no friend template. */
  #hasCLinkage(at: number): boolean {
    const { tokens } = this.file;
    this.#linkages ??= tokens.flatMap(({ text }, place) =>
      /BEGIN_(C_)?DECLS|EXTERN_C/.test(text)
        ? [[place, Infinity]]
        : text === '"C"'
        ? [[place, tokens[place + 1]?.text === "{" ? tokens[place + 1].partner : place + 4]]
        : []
    );
    return this.#linkages.some(([from, to]) => from < at && at < to);
  }

  #alias(names: Declarator[], { to }: Member): void {
    for (const { name, type, form } of this.dialect === "cpp" ? [] : names) {
      if (form === "plain" && !type.includes("(")) {
        this.described.push({ kind: "alias", at: endOf(this.file.tokens[to]), name, type });
      }
    }
  }

  #field({ from, to }: Member, owner: string): Declarator[] {
    const { tokens } = this.file, words = tokens.slice(from, to).map(({ text }) => text);
    const found = words.includes("static") || tokens[to].text !== ";"
      ? []
      : readDeclaration(tokens, from, to);
    const fields = found.filter(({ name, type }) =>
      words[words.lastIndexOf(name) + 1] !== "(" && words[words.indexOf(name) + 1] !== "(" &&
      !/\bvolatile\b/.test(type)
    );
    if (fields.length) {
      return fields.length < listed(tokens, from, to).length ? [...fields, UNKNOWN] : fields;
    }
    const isNoField = from === to || tokens[to].text !== ";" ||
      words.some((word) => NO_FIELD.test(word)) || (words.length === 2 && TAGS.has(words[0]));
    const unknown = isNoField ? [] : [UNKNOWN];
    if (this.dialect === "c" || !words.includes("(") || words.includes("friend")) return unknown;
    const head = readHead(tokens, from, tokens[to - 2].text === "=" ? to - 2 : to, {
      cpp: true,
      owner,
    });
    if (head.kind !== "function") return words.at(-2) === "=" ? [] : unknown;
    const key = `${owner}::${head.path.at(-1)}`, before = words.slice(0, head.qualified - from);
    const mayBeStatic = before.some((word) => word === "static" || isMacroLike(word)) &&
      !before.includes("virtual");
    this.methods.set(
      key,
      !mayBeStatic && !head.parameters.some(({ type }) => /^this\b/.test(type)) &&
        this.methods.get(key) !== false,
    );
    return this.dialect === "cpp" ? [] : unknown;
  }

  #enumerators(open: number): string[] {
    const { tokens, lines } = this.file, close = tokens[open].partner;
    const isBent = lines.some(({ at, directive }) =>
      /^\s*(define|undef|include)/.test(directive ?? "") && at > tokens[open].at &&
      at < tokens[close].at
    );
    return isBent ? [] : listed(tokens, open + 1, close)
      .filter(([name, next]) =>
        name.word && name.branch === tokens[open].branch && (!next || next.text === "=")
      )
      .map(([name]) => name.text).filter((name) =>
        !macrosOf(this.file).has(name) && !/_(LIST|TABLE|ITEMS|VALUES|ENTRIES)$/.test(name)
      );
  }

  /** Bases that can be reached without reading the object, and whose names the class leaves alone. */
  #bases(colon: number, open: number): string[] {
    const { tokens } = this.file, body = tokens.slice(open, tokens[open].partner);
    const aliases = body.filter((token, at) =>
      token.word && (body[at + 1]?.text === ";" || body[at - 1].text === "using")
    ).map(({ text }) => text);
    return listed(tokens, colon + 1, open).map((base) =>
      base.filter(({ text }) => !ACCESS.test(text))
    )
      .filter((base) =>
        base.length &&
        !base.some(({ text }) =>
          /^(virtual|\.\.\.|\()$/.test(text) || isMacroLike(text) ||
          (aliases.includes(text) && base.length > 1)
        )
      )
      .map(spell);
  }

  /** Describes a type with a body, and gives the fields that its declaration adds to `owner`. */
  #type(member: Member, owner?: string): Declarator[] {
    const { tokens } = this.file, open = member.open!, close = tokens[open].partner;
    const { keyword, tag, colon } = tagOf(tokens, member) ?? {};
    const isWhole = [close, member.to].every((at) => tokens[at]?.branch === tokens[open].branch);
    if (!isWhole) return [];
    const before = tokens.slice(member.from, keyword ?? open).map(({ text }) => text);
    const after = tokens[close + 1].text === "__attribute__"
      ? skipGroup(tokens, close + 2) + 1
      : close + 1;
    const word = keyword === undefined ? "union" : tokens[keyword].text;
    const names = readDeclarators(tokens, after, member.to, tag ? `${word} ${tag}` : word);
    const isTypedef = before.includes("typedef"),
      isCpp = this.dialect === "cpp" && !this.#hasCLinkage(open);
    const variables = isTypedef || before.includes("static")
      ? []
      : names.filter(({ name }) => !isMacroLike(name));
    if (keyword === undefined) {
      return tokens[open - 1].text === "union" && after === member.to ? [UNKNOWN] : variables;
    }

    const own =
      isTypedef && !before.includes("const") && names[0]?.type === word && names[0].form === "plain"
        ? names[0].name
        : undefined;
    const name = tag ? (isCpp ? tag : `${word} ${tag}`) : own, at = endOf(tokens[member.to]);
    const isInClass = owner !== undefined, canStand = name && (isCpp || !isInClass);
    if (isTypedef && name && !isInClass) {
      this.#alias(
        names.filter((each) => each.name !== own).map((each) => ({
          ...each,
          type: tag ? each.type : each.type.replace(word, name),
        })),
        member,
      );
    }
    if (member.kind === "enum") {
      const isPlain = !before.includes("template") &&
        !tokens.slice(keyword, colon).some(({ text }) => text === "::") && owner !== "";
      if (canStand && isPlain) {
        this.described.push({
          kind: "enum",
          at,
          name: tag ? `enum ${tag}` : name,
          isInClass,
          enumerators: this.#enumerators(open),
        });
      }
      return variables;
    }
    // A field of a packed struct cannot be bound to a reference, so C++ copies it.
    const isPacked = this.dialect !== "c" &&
      tokens.slice(member.from, member.to).some(({ text }) => /^_*packed_*$|PACKED/.test(text));
    const fields = this.scope(open + 1, close, isCpp && tag || "").filter((field) =>
      field.name !== tag || !isCpp
    ).flatMap((field): Declarator[] =>
      !isPacked
        ? [field]
        : field.form !== "array" && isNumberType(field.type) && !/float|double/.test(field.type)
        ? [{ ...field, form: "bits" }]
        : [UNKNOWN]
    );
    if (isCpp && tag) {
      if (owner !== "") {
        this.described.push({
          kind: "record",
          at: endOf(tokens[open]),
          name: tag,
          isInClass: true,
          fields,
          bases: this.#bases(colon!, open),
        });
      }
      return variables;
    }
    const isPublic = word === "struct" &&
      !tokens.slice(open, close).some(({ text }) => ACCESS.test(text) && this.dialect !== "c") &&
      !tokens.slice(member.from, colon).some(({ text }) => /^(template|::)$/.test(text));
    if (name && !isInClass && isPublic) {
      this.described.push({ kind: "record", at, name, isInClass, fields, bases: [] });
    }
    if (!isInClass || isTypedef || !isPublic || before.includes("static")) return variables;
    // A struct inside another has no name by which both languages know it, so its fields go there.
    if (!names.length) return tag || after < member.to ? [] : fields;
    return variables.flatMap((variable) =>
      variable.form === "plain" && !/[*&]/.test(variable.type)
        ? fields.map((field) => ({
          ...field,
          name: field.name && `${variable.name}.${field.name}`,
        }))
        : [variable]
    );
  }
}

/** The types of a file. It has none if its brackets do not pair up. */
export function readTypes(file: Lexed, dialect: Dialect): Types {
  const reader = new TypeReader(file, dialect);
  if (!file.unpaired && !file.strayQuotes.length) reader.scope(0, file.tokens.length);
  return reader;
}
