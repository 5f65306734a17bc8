/** Takes the first of every list, then the second of every list, and so on. */
export function interleave<Item>(lists: Item[][]): Item[] {
  return lists.flatMap((list) => list.map((item, round) => ({ item, round })))
    .sort((one, other) => one.round - other.round).map(({ item }) => item);
}

/** Groups items, keeping the order of groups and within them. */
export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key)!.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
