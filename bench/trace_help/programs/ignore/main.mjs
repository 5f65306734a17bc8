// Tests paths, some of them not relative, against .gitignore rules.
import { createRequire } from "node:module";
import process from "node:process";

const ignore = createRequire(import.meta.url)("./ignore.cjs");
const rules = ignore().add(["*.log", "!keep*.log", "build/", "/docs/**/*.tmp", "cache?"]);
let [state, ignored] = [7, 0];
for (let step = 0; step < Number(process.argv[2]); step++) {
  state = state * 75 % 65537;
  const folder = ["src", "build", "docs/api", "cache1", "lib/util", "test", ".."][state % 7];
  const file = `${state % 5 ? "file" : "keep"}${state % 23}.${["log", "ts", "tmp"][state % 3]}`;
  try {
    if (rules.ignores(`${folder}/${file}`)) ignored++;
  } catch {
    ignored--;
  }
}
console.log("ignored", ignored);
