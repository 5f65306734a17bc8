import type { Operation } from "./operation.ts";

/** The operations that explain failing tests, the one to start with first. */
export const failureOperations: Operation[] = [];
