import { hasProbes } from "../../../instrument/capture.ts";
import type { Chosen, Edit, ParsedSource } from "../../../instrument/language.ts";
import { asciiLiteral } from "../../../instrument/text.ts";
import { helperClass } from "./helper.ts";
import type { JavaSite } from "../syntax/locate.ts";
import { builtInHelper } from "./built_in_helper.ts";
import type { JavaFacts } from "../project/facts.ts";
import { flowEdits, keptResults, type Names, unescaped, watchText } from "./probes.ts";
import { quietEdits } from "./warnings.ts";

// The body stays in its method, so stack traces and reflection see no change. A result passes
// through a variable of the declared type, which converts and infers just as `return` does, and is
// recorded after the body's own finally blocks.
//
//   int add(int a, int b) { return a + b; }
//
//   int add(int a, int b) { OuroborosRuntime $o = OuroborosRuntime.enter(a, b, "…"); int $r = 0;
//     try { return $r = a + b; }
//     catch (java.lang.Throwable $x) { $o.thrown = $x; throw $x; } finally { $o.exit($r); } }

/** `$`, or as many of them as it takes for our variables to be new to the file. */
function freePrefix(text: string): string {
  let prefix = "$";
  while (["o", "r", "x"].some((letter) => text.includes(prefix + letter))) prefix += "$";
  return prefix;
}

function zeroOf(type: string): string {
  if (type === "boolean") return "false";
  return /^(byte|short|char|int|long|float|double)$/.test(type) ? "0" : "null";
}

/** Under `run`, the reference is followed by the last line and a letter for each kind of probe. */
function headOf({ site, capture, ref }: Chosen<JavaSite>): string {
  const head = capture.values ? ref : `-${ref}`;
  if (!hasProbes(capture)) return head;
  const letters = [
    capture.state && "s",
    capture.state && site.hasReceiver && "r",
    site.kind === "constructor" && "c",
    capture.flow === "lines" && "l",
    capture.watch.length && "w",
  ];
  return `${head},${site.body.endPosition.row + 1},${letters.filter(Boolean).join("")}`;
}

function enterCall(one: Chosen<JavaSite>, label: string): string {
  const { site, capture } = one;
  const about = unescaped([headOf(one), site.name, site.line, site.params].join("|"));
  const values = [...(capture.values ? site.params : []), asciiLiteral(`${about}|${label}`)].join(
    ", ",
  );
  return capture.state && site.hasReceiver ? `start(this, ${values})` : `enter(${values})`;
}

function siteEdits(one: Chosen<JavaSite>, helper: string, names: Names, label: string): Edit[] {
  const { site, capture } = one, { call, result, thrown } = names;
  const type = capture.values ? site.resultType : undefined;
  const kept = site.isAnonymous ? keptResults(one, call) : undefined;
  const watches = watchText(capture.watch, names);
  const declare = type ? ` ${type} ${result} = ${zeroOf(type)};` : "";
  const [open, close] = site.givesValue === undefined ? ["", ""] : ["{", "}"];
  const step = open && capture.flow !== "none" ? `${call}.at(${site.line});` : "";
  const exit = kept ? "exitKept()" : `exit(${type ? result : ""})`;
  return [
    {
      at: site.entry,
      text: `${open}${helper} ${call} = ${helper}.${
        enterCall(one, label)
      };${watches}${declare} try {${step}`,
      entry: capture,
    },
    ...flowEdits(one, names),
    ...kept ?? [],
    ...(type ? site.returns : []).map(({ startIndex }) => ({
      at: startIndex + "return".length,
      text: ` ${result} =`,
    })),
    {
      at: site.exit,
      text: `${open && ";"}} catch (java.lang.Throwable ${thrown}) { ${call}.thrown = ${thrown}; ` +
        `throw ${thrown}; } finally {${watches} ${call}.${exit}; }${close}`,
    },
  ];
}

/** The edits that wrap each chosen function. */
export function edits(source: ParsedSource<JavaFacts>, chosen: Chosen<JavaSite>[]): Edit[] {
  const builtIn = builtInHelper(source);
  const helper = builtIn?.name ?? helperClass(source);
  const prefix = freePrefix(source.text);
  // Lambdas that end at one offset close innermost first, and none may reuse a variable's name.
  const wrapping = (source.plan.disposable ? chosen.toReversed() : chosen).flatMap((one) => {
    const suffix = one.site.isAnonymous ? one.site.entry : "";
    const [call, result, thrown] = ["o", "r", "x"].map((letter) => prefix + letter + suffix);
    return siteEdits(one, helper, { call, result, thrown }, source.label);
  });
  const quiet = quietEdits(source, chosen.map(({ site }) => site.entry));
  return [...quiet, ...wrapping, ...(builtIn ? [builtIn.edit] : [])];
}
