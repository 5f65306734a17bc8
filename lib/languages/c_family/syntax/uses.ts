// What a function does with its parameters, as far as its tokens tell.
import type { Definition } from "./locate.ts";
import type { Parameter } from "./parameters.ts";
import { skipGroup, type Token } from "./tokens.ts";
import { isNumberType } from "./words.ts";

const FREES = /free|delete|destroy|dispose|release|dealloc|realloc|unref|decref|close/i;
const ALLOCATES = /^new$|alloc|^make_(unique|shared)$/i;
/** Functions that fill their first argument, and their second. */
const FILLS = [
  /^(strn?cpy|strlcpy|mem(cpy|move|set)|bzero|v?sn?printf|fgets|fread|getcwd|strftime)$/,
  /^(p?read|recv|readlink)$/,
];
const READS =
  /^(str(n?len|n?(case)?cmp|r?chr|str|n?dup|n?cat|to\w+|c?spn)|mem(cmp|chr)|ato[ilf]|f?puts|f?printf|fwrite|sscanf)$/;
const NAMED_AS_OUTPUT = /out|buf|dst|dest|result|scratch/i;

/** The call that has the token at `at` as a whole argument, and which argument it is. */
function callTaking(tokens: Token[], at: number): { name: string; place: number } | undefined {
  let before = at - 1, place = 0;
  if (tokens[before].text === ")") before = tokens[before].partner - 1; // a cast
  if (!/^[(,]$/.test(tokens[before]?.text) || !/^[),]$/.test(tokens[at + 1].text)) return undefined;
  for (; before > 0 && tokens[before].text !== "("; before--) {
    const { text, partner } = tokens[before];
    if (text === ";" || text === "{") return undefined;
    if (text === ",") place++;
    else if (partner >= 0 && partner < before) before = partner;
  }
  return { name: tokens[before - 1]?.text ?? "", place };
}

function mentions(tokens: Token[], from: number, to: number, name: string): number[] {
  const found: number[] = [];
  for (let at = from; at < to; at++) {
    if (tokens[at].text === name && !/^(\.|->|::)$/.test(tokens[at - 1].text)) found.push(at);
  }
  return found;
}

/** Whether the tokens from `from` up to `to` may free what `name` points to. */
export function isFreedIn(tokens: Token[], from: number, to: number, name: string): boolean {
  return mentions(tokens, from, to, name).some((at) =>
    (tokens[at + 1].text === ";" &&
      tokens[at - (tokens[at - 1].text === "]" ? 3 : 1)].text === "delete") ||
    (tokens[at + 1].text === "." && tokens[at + 2]?.text === "reset") ||
    FREES.test(callTaking(tokens, at)?.name ?? "")
  );
}

/** Whether a function may give an object that it has just allocated. */
export function allocates({ file: { tokens }, open, close }: Definition): boolean {
  return tokens.slice(open, close).some(({ text, word }) => word && ALLOCATES.test(text));
}

/** What a mention does to the thing pointed at; nothing if it only looks at the pointer. */
function useAt(
  tokens: Token[],
  at: number,
  isReference: boolean,
): "write" | "field" | "read" | "pass" | undefined {
  const before = tokens[at - 1].text, after = tokens[at + 1].text, call = callTaking(tokens, at);
  if (/^(sizeof|if)$|assert/i.test(call?.name ?? "") || tokens[at - 2].text === "void") {
    return isReference && call ? "read" : undefined;
  }
  if (call) {
    return FILLS[call.place]?.test(call.name)
      ? "write"
      : READS.test(call.name) || FILLS[0].test(call.name)
      ? "read"
      : "pass";
  }
  if (after === (isReference ? "." : "->")) return tokens[at + 3]?.text === "=" ? "field" : "read";
  if (isReference) return after === "=" ? "write" : "read";
  const end = after === "["
    ? skipGroup(tokens, at + 1) + 1
    : after === "+" && tokens[at + 2]?.text === "+"
    ? at + 3
    : at + 1;
  if (after === "[" || before === "*") {
    return tokens[end]?.text === "="
      ? "write"
      : tokens[at - 3].text === "sizeof"
      ? undefined
      : "read";
  }
  return /^(!|[=!]=)$/.test(before) || /^([=!]=|&&|\||\?)$/.test(after) ? undefined : "pass";
}

/** Whether what a parameter points to may be unset at entry: the function writes it before it reads it. */
export function isOutput(
  { file: { tokens }, head, open, close }: Definition,
  { name, type }: Parameter,
): boolean {
  const [, target, last] = /^(.*?) ?(\*|&|\[.*\])(?: ?(?:const|_*restrict_*))*$/.exec(type) ?? [];
  if (!target) return false;
  // A pointer past the last item points at nothing of the caller's.
  if (/^(end|limit)$/.test(name!) && last !== "&" && !/\bchar$/.test(target)) {
    return isNumberType(target);
  }
  if (/\bconst\b/.test(target) && !target.endsWith("*")) return false;
  const uses = mentions(tokens, open, close, name!).map((at) => useAt(tokens, at, last === "&"));
  const first = uses.find(Boolean);
  if (first === "field") return /init/i.test(head.path.at(-1)!) && !uses.includes("read");
  if (first !== "pass") return first === "write";
  return (isNumberType(target) || target.endsWith("*")) && NAMED_AS_OUTPUT.test(name!);
}
