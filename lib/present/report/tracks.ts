import { printable } from "../../system/printable.ts";
import { Call } from "../../trace/index/call.ts";
import { clip } from "../../system/phrases.ts";
import type { Thread } from "../../trace/query/layout.ts";
import type { Timeline } from "./timeline.ts";
import type { ReportData, Track } from "./data.ts";

/** How many stretches of folded calls there may be: in all tracks together, and in one. */
const [MOST_STRETCHES, MOST_IN_A_TRACK] = [60_000, 2000];

/** The lines of the page's timeline. */
export interface Tracks extends Pick<ReportData, "threads" | "tracks" | "length"> {
  /** The track of a call that the page holds. */
  trackOf(row: number): number;
  /** Its start as drawn. */
  startOf(row: number): number;
}

/** Gives a track to each depth of each lane that holds a kept call. Runs are drawn end to end. */
export function layTracks(timeline: Timeline, kept: Uint8Array): Tracks {
  const { starts, ends, laneOf, depths } = timeline;
  const busy = [...timeline.runs.values()].reduce((sum, run) => sum + run.end - run.start, 0);
  const shifts = new Map<number, number>();
  let length = 0;
  for (const [number, { start, end }] of timeline.runs) {
    if (length > 0) length += Math.ceil(busy / timeline.runs.size / 10);
    shifts.set(number, start - length);
    length += end - start;
  }
  const startOf = (row: number): number => starts[row] - shifts.get(timeline.threadOf(row).run)!;

  const byLane: (Map<number, number> | undefined)[] = new Array(timeline.lanes.length);
  kept.forEach((isKept, row) => isKept && (byLane[laneOf[row]] ??= new Map()).set(depths[row], 0));
  const threads = new Map<Thread, Tracks["threads"][number]>();
  const tracks: Track[] = [];
  for (const thread of timeline.threads) {
    const lanes = thread.lanes.flatMap(({ number }) => byLane[number] ?? []);
    if (lanes.length === 0) continue;
    for (const byDepth of lanes) {
      [...byDepth.keys()].sort((one, other) => one - other).forEach((depth, rank) => {
        const isApart = rank === 0 && byDepth !== lanes[0];
        byDepth.set(depth, tracks.push({ thread: threads.size, isApart, folded: [] }) - 1);
      });
    }
    threads.set(thread, { name: printable(clip(timeline.nameOf(thread), 80)), folded: 0 });
  }

  const call = new Call();
  const gap = length / Math.min(MOST_IN_A_TRACK, MOST_STRETCHES / tracks.length);
  kept.forEach((isKept, row) => {
    const thread = isKept ? undefined : threads.get(timeline.threadOf(row));
    if (thread === undefined) return;
    thread.folded++;
    const track = byLane[laneOf[row]]?.get(depths[row]);
    if (track === undefined) return;
    const { folded } = tracks[track];
    const start = startOf(row);
    if (folded.length === 0 || start - folded[folded.length - 3] > gap) folded.push(start, 0, 0, 0);
    const { outcome } = timeline.at(row, call);
    folded[folded.length - 3] = start + ends[row] - starts[row];
    folded[folded.length - 2]++;
    if (outcome === "raised" || outcome === "in_flight") folded[folded.length - 1]++;
  });
  const trackOf = (row: number): number => byLane[laneOf[row]]!.get(depths[row])!;
  return { threads: [...threads.values()], tracks, length, trackOf, startOf };
}
