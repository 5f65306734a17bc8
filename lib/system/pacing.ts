/** A function to await inside a long loop. Now and then it lets timers, pipes and requests run. */
export function pacer(): () => Promise<void> {
  let last = performance.now();
  return async () => {
    if (performance.now() - last < 25) return;
    await new Promise((resume) => setTimeout(resume, 0));
    last = performance.now();
  };
}

/** Maps in order, with at most `limit` calls under way. */
export async function mapConcurrently<T, R>(
  items: readonly T[],
  limit: number,
  work: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results = new Array<R>(items.length);
  let next = 0;
  const worker = async (): Promise<void> => {
    for (let at; (at = next++) < items.length;) results[at] = await work(items[at], at);
  };
  await Promise.all(Array.from({ length: limit }, worker));
  return results;
}

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` after all earlier work of this process under the same key. */
export function inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
  const turn = (queues.get(key) ?? Promise.resolve()).then(work, work);
  queues.set(key, turn);
  return turn.finally(() => queues.get(key) === turn && queues.delete(key));
}
