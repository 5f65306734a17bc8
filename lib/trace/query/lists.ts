/** Takes the first of every list, then the second of every list, and so on. */
export function interleave<Item>(lists: Item[][]): Item[] {
  return lists.flatMap((list) => list.map((item, round) => ({ item, round })))
    .sort((one, other) => one.round - other.round).map(({ item }) => item);
}
