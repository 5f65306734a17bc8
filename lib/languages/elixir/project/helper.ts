import { dirname, join } from "node:path";
import type { Helper, Source } from "../../../instrument/language.ts";
import { inPlaceHelper, runHelper } from "../emit/runtime.ts";
import { MODULE, type Placement } from "./facts.ts";

// Outside Mix, each folder has a copy and all have one name, so the first to be loaded serves all.
function loadedOnce(text: string): string {
  const header = text.slice(0, text.indexOf("defmodule"));
  return `${header}:global.trans({${MODULE}, self()}, fn -> unless Code.ensure_loaded?(${MODULE}) do
${text.slice(header.length)}end end, [node()])
`;
}

/** The helper of a source that has a path. */
export function helpers({ path, root, plan, facts }: Source<Placement>): Helper[] {
  const { module, relativePath, project } = facts, folder = dirname(path!);
  const text = plan.disposable ? runHelper(module, root!) : inPlaceHelper(module);
  return [{
    path: join(folder, relativePath),
    text: project ? text : loadedOnce(text),
    serves: project ?? folder,
  }];
}
