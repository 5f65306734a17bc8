import type { Node } from "web-tree-sitter";
import { argumentsOf, keywordValue } from "./heads.ts";

// A module is named here as the compiler will name it, so that the source and the trace agree.

function spelled(node: Node): string {
  return node.text.replace(/\s+/g, " ");
}

/** What `statement` makes the name `short` stand for, if it aliases it. */
function aliasTarget(statement: Node, short: string, outer: string): string | undefined {
  const word = statement.type === "call" ? statement.child(0)!.text : "";
  const [first] = word === "alias" || word === "defmodule" ? argumentsOf(statement) : [];
  if (!first) return undefined;
  const written = spelled(first);
  if (word === "defmodule") {
    return outer && written.split(".")[0] === short ? `${outer}.${short}` : undefined;
  }
  const renamed = keywordValue(statement, "as")?.text;
  if (renamed) return renamed === short ? written : undefined;
  const [, base = "", members = written] = /^(.*\.)\{(.*)\}$/.exec(written) ?? [];
  return members.split(",").map((member) => base + member.trim())
    .find((name) => name.endsWith(`.${short}`));
}

function expand(written: string, at: Node, outer: string): string {
  const [short] = written.split(".");
  if (short === "__MODULE__") return outer + written.slice(short.length);
  for (let scope = at; scope.parent; scope = scope.parent) {
    for (let before = scope.previousNamedSibling; before; before = before.previousNamedSibling) {
      const target = aliasTarget(before, short, outer);
      if (target) return expand(target, before, outer) + written.slice(short.length);
    }
  }
  return written.replace(/^Elixir\./, "");
}

/** The module that a `defmodule` or `defimpl` call defines inside the module `outer`. */
export function moduleName(call: Node, outer: string): string {
  const [first] = argumentsOf(call);
  if (!first) return outer;
  const written = spelled(first);
  if (call.child(0)!.text === "defimpl") {
    const type = keywordValue(call, "for");
    return `${expand(written, call, outer)}.${type ? expand(spelled(type), call, outer) : outer}`;
  }
  const nests = outer && first.type === "alias" && !written.startsWith("Elixir.");
  return nests
    ? `${outer}.${written}`
    : written.replace("__MODULE__", outer).replace(/^Elixir\./, "");
}
