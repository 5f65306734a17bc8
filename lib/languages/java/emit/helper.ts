import { dirname, join, relative, sep } from "node:path";
import type { Helper, Source } from "../../../instrument/language.ts";
import { asciiLiteral, shortHash } from "../../../instrument/text.ts";
import type { JavaFacts } from "../project/facts.ts";
import { packageOf } from "../syntax/package.ts";
import { LASTING_HELPER, runHelper, RUNTIME_CLASS } from "./runtime.ts";

// Each folder gets a package-private copy of the helper. It is then compiled by whatever compiles
// its neighbours, and adds no package that two modules could both hold.

/** The end of a source root's path that tells it from its project's others. */
const ROLE = /(?<=^|\/)(src\/[^/]+\/java[^/]*|(?:src[-_])?(?:tests?|it|gen(?:erated)?))$/i;

/** A path with `/` between its parts, on any system. */
export function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

/**
 * The name of the helper beside a source. Source roots that share a package, as main and test do,
 * may be compiled together, so all but the usual root add a hash of their place.
 */
export function helperClass({ path, root, text }: Source): string {
  if (!path) return RUNTIME_CLASS;
  const name = packageOf(text);
  const folder = `/${slashed(root ? relative(root, dirname(path)) : dirname(path))}`;
  const tail = name && `/${name.replaceAll(".", "/")}`;
  // A file outside its package's folder may have neighbours of other packages.
  const stray = !folder.endsWith(tail);
  const sourceRoot = folder.slice(1, stray ? undefined : folder.length - tail.length);
  const place = root ? sourceRoot : ROLE.exec(sourceRoot)?.[0] ?? "";
  if (!stray && (place === "" || place === "src/main/java")) return RUNTIME_CLASS;
  return `${RUNTIME_CLASS}_${shortHash(stray ? `${place} ${name}` : place, 4)}`;
}

/** The text of a source's helper, before it is given its name and package. */
export function helperText({ plan, facts }: Source<JavaFacts>): string {
  return plan.disposable ? runHelper(facts.settings) : LASTING_HELPER;
}

/** The helper beside a source, in the source's package. */
export function helpers(source: Source<JavaFacts>): Helper[] {
  const folder = dirname(source.path!), name = helperClass(source);
  const inPackage = asciiLiteral(packageOf(source.text)).slice(1, -1).replaceAll("\\\\", "\\");
  const text = helperText(source).replaceAll(RUNTIME_CLASS, name)
    .replace(/\n(?=\r?\n)/, () => inPackage ? `\n\npackage ${inPackage};\n` : "\n");
  return [{ path: join(folder, `${name}.java`), text, serves: folder }];
}
