import { conformance } from "../support/conformance.ts";
import { RECIPES } from "../support/recipes.ts";

// Both JVMs are short-lived, and the optimising compiler would take most of their time.
conformance(import.meta.dirname + "/cases", {
  ".java": {
    ...RECIPES[".java"],
    build: (flags) => `javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 ${flags} -d out Main.java`,
  },
});
