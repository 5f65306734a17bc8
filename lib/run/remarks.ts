// What a run's reply says of the wrapping, and of an empty trace.
import { basename } from "node:path";
import { namesFunction, nearNames } from "../instrument/names.ts";
import { languageOfPath } from "../workspace/source_files.ts";
import type { Prepared } from "./prepare_copy.ts";
import type { Narrowing } from "./selection.ts";

/** Says which files were left plain, and which of the functions asked for do not exist. */
export function wrappingRemarks(
  sources: Map<string, Prepared>,
  { functions = [] }: Narrowing,
): string[] {
  const refused = [...sources].filter(([, prepared]) => prepared.refused);
  const all = [...sources.values()].flatMap((prepared) => prepared.functions);
  const known = all.map(({ name }) => name);
  const skipped = all.filter(({ skip }) => skip).length;
  const unprobed = all.filter(({ capture, unprobed }) => capture && unprobed);
  const unknown = functions.filter((asked) => !known.some((name) => namesFunction(asked, name)));
  return [
    ...refused.slice(0, 3).map(([file, prepared]) =>
      `${file} was not wrapped: ${prepared.refused}`
    ),
    ...(refused.length > 3
      ? [`Nor were ${refused.length - 3} more files; trace_coverage lists them.`]
      : []),
    ...(skipped ? [`${skipped} function(s) could not be wrapped; trace_coverage says why.`] : []),
    ...unprobed.slice(0, 3).map(({ name, unprobed }) =>
      `${name} records calls but no state or lines: ${unprobed}.`
    ),
    ...(unprobed.length > 3 ? [`So do ${unprobed.length - 3} more functions.`] : []),
    ...unknown.map((asked) => {
      const near = nearNames(asked, known);
      return `No function is named ${asked}${near.length ? `; near: ${near.join(", ")}` : ""}.`;
    }),
  ];
}

/** The likeliest reason why a run recorded no call. */
export function whyNothingRan(
  command: string[],
  returncode: number,
  sources: Map<string, Prepared>,
  projectFiles: Iterable<string>,
  { include, exclude, functions }: Narrowing,
): string {
  const records = (file: string): boolean =>
    !!sources.get(file)?.functions.some(({ capture }) => capture);
  const words = command.flatMap((word) => word.split(/\s+/)).map((word) =>
    word.replace(/^\.\//, "")
  );
  const files = new Set(projectFiles);
  const passedOver = words.find((word) =>
    files.has(word) && languageOfPath(word) && !sources.has(word)
  );
  if (![...sources.keys()].some(records)) {
    if (functions?.length) return "no function matches those named.";
    if (include?.length || exclude?.length) return "the chosen paths hold no function to wrap.";
    return "the folder has no source with a function to wrap, outside ignored and vendored files.";
  }
  if (passedOver) {
    return `${passedOver} is ignored by git, vendored or not chosen. Name it in include.`;
  }
  if (returncode !== 0) {
    return `the command failed (status ${returncode}) before wrapped code ran. See its output.`;
  }
  if (/python/.test(command[0]) && /^-[IES]+$/.test(command[1] ?? "")) {
    return `with ${command[1]}, Python does not load the tracer. Leave it out, or use wrap_file.`;
  }
  const program = command[0].replace(/^\.\//, "");
  if (files.has(program) || words.some((word) => /\.(jar|dll)$/.test(word))) {
    return `${
      basename(program)
    } runs something built before wrapping. Make the build part of the ` +
      `command, as in: sh -c "make && ./app".`;
  }
  return "the command called no wrapped function. It may use an installed or already built copy of " +
    "the code (build it in the command, or name the built folder in include), or only top-level code.";
}
