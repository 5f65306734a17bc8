# Writes the helpers as users get them to $joined/in-place and $joined/run, for the two lint scripts.
joined=$(mktemp -d)
trap 'rm -rf "$joined"' EXIT
deno eval --no-check '
  import { helperTexts } from "./lib/languages/c_family/emit/runtime.ts";
  import { writeChanged } from "./lib/system/files.ts";
  writeChanged(`${Deno.args[0]}/in-place`, helperTexts(false));
  writeChanged(`${Deno.args[0]}/run`, helperTexts(true));' "$joined"
