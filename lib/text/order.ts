/** By code unit, since a locale's order would differ from one machine to the next. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

// Making one takes milliseconds, which the page and each worker would otherwise pay as they start.
let collator: Intl.Collator | undefined;

/** For people: hop 2 comes before hop 10. */
export function compareNaturally(a: string, b: string): number {
  return (collator ??= new Intl.Collator('en', { numeric: true })).compare(a, b);
}

/** Map.groupBy, which Node 20 lacks. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
