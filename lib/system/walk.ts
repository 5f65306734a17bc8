import { join } from "node:path";

/** Something found below a folder. */
export interface Found extends Deno.DirEntry {
  path: string;
  /** From the top folder, with forward slashes. */
  relative: string;
}

/** Everything below `top` in name order, links not followed. `enter` decides on each folder. */
export function* walk(
  top: string,
  enter: (folder: Found) => boolean = () => true,
  prefix = "",
): Generator<Found> {
  const entries = [...Deno.readDirSync(top)].sort((a, b) => a.name < b.name ? -1 : 1);
  for (const entry of entries) {
    const found = { ...entry, path: join(top, entry.name), relative: prefix + entry.name };
    yield found;
    if (found.isDirectory && enter(found)) yield* walk(found.path, enter, `${found.relative}/`);
  }
}
