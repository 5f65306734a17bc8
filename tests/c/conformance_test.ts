import { conformance } from "../support/conformance.ts";

conformance(import.meta.dirname + "/cases");
