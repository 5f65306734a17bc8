import type { Chosen, Edit, ParsedSource } from "../../instrument/language.ts";
import { asciiLiteral } from "../../instrument/text.ts";
import { helperClass } from "./helper.ts";
import type { JavaSite } from "./locate.ts";
import { builtInHelper } from "./single_file.ts";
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

/** Names in a source may be spelled with Unicode escapes, which the trace shows as characters. */
function unescaped(names: string): string {
  return names.replace(/\\u+(\w{4})/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
}

function enterArguments({ site, capture, ref }: Chosen<JavaSite>, label: string): string {
  const minimal = !capture.values;
  const about = unescaped([minimal ? `-${ref}` : ref, site.name, site.line, site.params].join("|"));
  return [...(minimal ? [] : site.params), asciiLiteral(`${about}|${label}`)].join(", ");
}

/** The edits that wrap each chosen function. */
export function edits(source: ParsedSource, chosen: Chosen<JavaSite>[]): Edit[] {
  const builtIn = builtInHelper(source);
  const helper = builtIn?.name ?? helperClass(source);
  const prefix = freePrefix(source.text);
  const call = `${prefix}o`, result = `${prefix}r`, thrown = `${prefix}x`;

  const wrapping = chosen.flatMap((one): Edit[] => {
    const { entry, exit, resultType, returns } = one.site;
    const type = one.capture.values ? resultType : undefined;
    const enter = `${helper} ${call} = ${helper}.enter(${enterArguments(one, source.label)});`;
    const declare = type ? ` ${type} ${result} = ${zeroOf(type)};` : "";
    return [
      { at: entry, text: `${enter}${declare} try {`, entry: one.capture },
      ...(type ? returns : []).map((at) => ({ at, text: ` ${result} =` })),
      {
        at: exit,
        text: `} catch (java.lang.Throwable ${thrown}) { ${call}.thrown = ${thrown}; ` +
          `throw ${thrown}; } finally { ${call}.exit(${type ? result : ""}); }`,
      },
    ];
  });
  const quiet = quietEdits(source, chosen.map(({ site }) => site.entry));
  return [...quiet, ...wrapping, ...(builtIn ? [builtIn.edit] : [])];
}
