import type { Language } from "../../instrument/language.ts";
import { cFamily } from "../c_family/mod.ts";
import type { FunctionSite } from "../c_family/syntax/locate.ts";

/** C++. */
export const language: Language<FunctionSite> = cFamily("ouroboros_runtime.hpp");
