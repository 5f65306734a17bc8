import type { Node } from "web-tree-sitter";
import { hasExpectedType, returned } from "./inference.ts";
import type { FunctionSite } from "./locate.ts";
import { parts, startsIn } from "./nodes.ts";

// Functions that would run well wrapped, but that TypeScript would no longer accept.

/** Whether the function's type is in the file's declarations, and comes from what it returns. */
function exportsInferredType(site: FunctionSite): boolean {
  if (returned(site).length === 0 || hasExpectedType(site)) return false;
  let holder = site.definition.parent;
  while (holder && !/^(export_statement|statement_block)$/.test(holder.type)) {
    holder = holder.parent;
  }
  return holder?.type === "export_statement";
}

/** Generic overloads are checked loosely, but `keep` would hold a returned function to them. */
function returnsFunctionToOverloads(site: FunctionSite): boolean {
  if (!returned(site).some(({ type }) => type === "function_expression")) return false;
  const type = site.definition.parent!.childForFieldName("type")?.firstNamedChild;
  const overloads = type?.type === "object_type" ? parts(type) : [];
  return overloads.filter((member) =>
    member.type === "call_signature" && member.childForFieldName("type_parameters")
  ).length > 1;
}

/** A returned subclass that calls its own maker: whether that is circular hangs on the checker's order. */
function selfMakingClass(site: FunctionSite): Node | undefined {
  const name = site.name.split(".").at(-1);
  return returned(site).find((value) =>
    value.type === "class" && parts(value).some(({ type }) => type === "class_heritage") &&
    !hasExpectedType(site) &&
    value.descendantsOfType("call_expression").some((call) => call.firstChild!.text === name)
  );
}

/** Gives each of them its reason to be skipped. */
export function skipUncheckable(sites: FunctionSite[], isolated: boolean): void {
  for (const site of sites) {
    const made = selfMakingClass(site);
    const members = made ? sites.filter((one) => startsIn(one.definition, made)) : [];
    for (const one of made ? [site, ...members.filter((one) => !hasExpectedType(one))] : []) {
      one.skip ??= "without a written return type, TypeScript would find it circular";
    }
    if (isolated && exportsInferredType(site)) {
      site.skip ??= "with `isolatedDeclarations` it needs a written return type to be wrapped";
    }
    if (returnsFunctionToOverloads(site)) {
      site.skip ??= "TypeScript would check the function that it returns against every overload";
    }
  }
}
