// xUnit, NUnit and MSTest mark their methods with attributes.
import type { Node } from "web-tree-sitter";
import { parts } from "./locals.ts";
import { simpleName } from "./types.ts";

/** What a method is to a test runner. */
export type TestRole = "xunit test" | "test" | "test that throws" | "fixture";

const XUNIT = /(Fact|Theory)$/;
const TEST = /^(Test(Case(Source)?)?|(Data)?TestMethod)$/;
const FIXTURE =
  /^((OneTime|TestFixture)?(SetUp|TearDown)|(Test|Class|Assembly)(Initialize|Cleanup))$/;

function attributesOf(member: Node): string[] {
  return parts(member).filter(({ type }) => type === "attribute_list").flatMap(parts)
    .map((each) =>
      simpleName(each.childForFieldName("name")?.text ?? "").replace(/Attribute$/, "")
    );
}

/** Nothing for a member that no runner calls. */
export function testRoleOf(member: Node, text: string): TestRole | undefined {
  if (!/^(method|constructor)_declaration$/.test(member.type)) return undefined;
  const has = (pattern: RegExp, of: Node = member): boolean =>
    attributesOf(of).some((name) => pattern.test(name));
  if (has(XUNIT)) return text.includes("using NUnit") ? "test" : "xunit test";
  if (has(TEST)) return has(/^ExpectedException$/) ? "test that throws" : "test";
  const isLifetime = member.type === "constructor_declaration" ||
    /^(Dispose(Async)?|InitializeAsync)$/.test(member.childForFieldName("name")!.text);
  const isOfXunit = isLifetime && /Fact|Theory/.test(text) &&
    parts(member.parent!).some((other) => has(XUNIT, other));
  return has(FIXTURE) || isOfXunit ? "fixture" : undefined;
}
