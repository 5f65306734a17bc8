import { printable } from "../../system/printable.ts";
import { showRecord } from "../call_phrases.ts";
import { showDuration } from "../../system/phrases.ts";
import { type FollowedCall, followTrace } from "./follow.ts";
import type { CallRecord } from "../../trace/query/replies.ts";

/** What `trace --follow` prints, a few lines at a time. Remarks go to standard error. */
export async function* followedLines(
  format: "json" | "text",
  ...following: Parameters<typeof followTrace>
): AsyncGenerator<string> {
  const show = format === "json" ? (call: FollowedCall) => JSON.stringify(call) : readable;
  for await (const { calls, notes } of followTrace(...following)) {
    if (calls.length > 0) yield calls.map(show).join("\n");
    for (const note of notes) console.error("%s", printable(note));
  }
}

function readable(call: FollowedCall): string {
  const time = /\d\d:\d\d:\d\d(\.\d{3})?/.exec(call.started)?.[0] ?? call.started;
  const duration = call.duration === null ? "" : showDuration(call.duration);
  return `${printable(time).padEnd(12)} ${duration.padStart(7)}  ${showRecord(call as CallRecord)}`;
}
