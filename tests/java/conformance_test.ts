import { conformance } from "../support/conformance.ts";
import { RECIPES } from "../support/recipes.ts";
import { QUICK_JAVAC } from "./support.ts";

conformance(import.meta.dirname + "/cases", {
  ".java": {
    ...RECIPES[".java"],
    build: (flags) => `${QUICK_JAVAC} -encoding UTF-8 ${flags} -d out Main.java`,
  },
});
