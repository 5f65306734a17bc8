import type { Language } from "../../instrument/language.ts";
import { cFamily } from "../c_family/language.ts";
import type { FunctionSite } from "../c_family/locate.ts";

/** C++. */
export const language: Language<FunctionSite> = cFamily("ouroboros_runtime.hpp");
