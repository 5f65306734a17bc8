import { basename, dirname, join } from "node:path";
import { ancestry, ifPresent } from "../lib/system/files.ts";

interface Package {
  folder: string;
  name: string;
  version: string;
  license?: string;
}

/** The npm package that holds a file. Deno keeps each one in a folder named for its version. */
function packageOf(file: string): Package | undefined {
  for (const folder of ancestry(dirname(file))) {
    const text = ifPresent(() => Deno.readTextFileSync(join(folder, "package.json")));
    const found: Package | undefined = text && { ...JSON.parse(text), folder };
    if (found?.version === basename(folder).split("_")[0]) return found;
  }
}

function noticeOf({ folder, name, version, license }: Package): string {
  const texts = [...Deno.readDirSync(folder)]
    .filter((entry) => entry.isFile && /^(licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => Deno.readTextFileSync(join(folder, entry.name)).trim());
  if (!texts.length && !license) throw new Error(`${name} names no licence, so it cannot ship.`);
  const text = texts.sort().join("\n\n") || "The package has no licence file.";
  return `==== ${name} ${version}${license ? ` (${license})` : ""} ====\n\n${text}\n`;
}

/** The licence of every npm package that one of `files` belongs to. */
export function thirdPartyLicences(files: string[]): string {
  const packages = files.flatMap((file) => packageOf(file) ?? []);
  const notices = new Map(packages.map((each) => [each.folder, each])).values().map(noticeOf);
  return ["Ouroboros includes these packages.\n", ...[...notices].sort()].join("\n");
}
