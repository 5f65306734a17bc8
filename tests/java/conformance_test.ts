import { conformance } from "../support/conformance.ts";
import { QUICK_JAVAC, RECIPES } from "../support/recipes.ts";

conformance(import.meta.dirname + "/cases", {
  ".java": {
    ...RECIPES[".java"],
    build: (flags) => `${QUICK_JAVAC} -encoding UTF-8 ${flags} -d out Main.java`,
  },
});
