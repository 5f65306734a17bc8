import { commandOperations } from "./commands.ts";
import { draftOperations } from "./draft.ts";
import { environmentOperations } from "./environment.ts";
import { failureOperations } from "./failures.ts";
import type { Operation } from "./operation.ts";
import { symbolOperations } from "./symbols.ts";
import { traceOperations } from "./trace.ts";
import { viewOperations } from "./view.ts";
import { wrapOperations } from "./wrap.ts";

/** Everything that the tool does. The adapters and the reference derive from this list. */
export const OPERATIONS: Operation[] = [
  ...failureOperations,
  ...commandOperations,
  ...wrapOperations,
  ...traceOperations,
  ...viewOperations,
  ...draftOperations,
  ...symbolOperations,
  ...environmentOperations,
];
