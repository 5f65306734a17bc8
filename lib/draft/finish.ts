import { exclusively } from "./history.ts";
import { openProject } from "./layout.ts";
import { publish } from "./publish.ts";
import { chooseRelease, type LeftOut } from "./release.ts";

/** Copies a project's draft to its clean folder. */
export function finishProject(
  base: string,
  unwrap: boolean,
): Promise<{ clean: string; synced: string[]; removed: string[]; skipped: LeftOut[] }> {
  const project = openProject(base);
  return exclusively(project, async () => {
    const { items, skipped } = await chooseRelease(project.draft, unwrap);
    const published = await publish(project, items);
    return { clean: project.clean, ...published, skipped: [...skipped, ...published.skipped] };
  });
}
