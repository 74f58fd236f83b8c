const SLICE_MILLISECONDS = 15;

// Shared, so that many short loops in a row pause as one long loop does.
let began = 0;

/** Visits every item, letting the page paint and take keys in between. A release can have half a million. */
export async function forEachSliced<Item>(
  items: Iterable<Item>,
  visit: (item: Item) => unknown,
): Promise<void> {
  for (const item of items) {
    visit(item);
    if (performance.now() - began < SLICE_MILLISECONDS) continue;
    await nextTask();
    began = performance.now();
  }
}

export async function mapSliced<Item, Result>(
  items: Iterable<Item>,
  make: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  await forEachSliced(items, (item) => results.push(make(item)));
  return results;
}

export async function filterSliced<Item>(
  items: Iterable<Item>,
  test: (item: Item) => boolean,
): Promise<Item[]> {
  const kept: Item[] = [];
  await forEachSliced(items, (item) => test(item) && kept.push(item));
  return kept;
}

// A timer would do, but a tab in the background gets only one a second.
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(null);
  });
}
