import { join, sep } from "node:path";

/** Something found below a folder. */
export interface Found extends Deno.DirEntry {
  path: string;
  /** From the top folder, with forward slashes. */
  relative: string;
}

function entriesOf(folder: string, isTop: boolean): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
  } catch (error) {
    // Projects have folders that are closed, as a container's volume, or that come and go.
    const { PermissionDenied, NotFound } = Deno.errors;
    const isGone = error instanceof NotFound || (error as { code?: string }).code === "ENOTDIR";
    if (!isTop && (isGone || error instanceof PermissionDenied)) return [];
    throw error;
  }
}

/** Everything below `top` in name order, links not followed. `enter` decides on each folder. */
export function* walk(
  top: string,
  enter: (folder: Found) => boolean = () => true,
  prefix = "",
): Generator<Found> {
  const above = join(top, sep);
  for (const entry of entriesOf(top, !prefix)) {
    const found = { ...entry, path: above + entry.name, relative: prefix + entry.name };
    yield found;
    if (found.isDirectory && enter(found)) yield* walk(found.path, enter, `${found.relative}/`);
  }
}
