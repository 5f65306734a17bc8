/** What `work` gives, or nothing if it takes longer than `seconds`. */
export async function within<T>(
  seconds: number,
  work: Promise<T>,
): Promise<{ value: T } | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), Math.min(seconds * 1000, 2 ** 31 - 1));
  return await Promise.race([work.then((value) => ({ value })), late.promise])
    .finally(() => clearTimeout(timer));
}
