import type { Operation } from "./operation.ts";
import { traceOperations } from "./trace.ts";
import { wrapOperations } from "./wrap.ts";

/** Everything that the tool does. The doors and the reference derive from this list. */
export const OPERATIONS: Operation[] = [...wrapOperations, ...traceOperations];
