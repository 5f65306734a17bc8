import core from "../../../../runtimes/c/ouroboros_runtime.h" with { type: "text" };
import cpp from "../../../../runtimes/cpp/ouroboros_runtime.hpp" with { type: "text" };

/** The helpers by file name. Each includes the other where it must, since C may be built as C++. */
export const HELPERS = { "ouroboros_runtime.h": core, "ouroboros_runtime.hpp": cpp };
