import { diffArrays } from 'diff';

/** One item from each sequence, or null where a sequence has no counterpart. */
export type Aligned<Item> = (Item | null)[];

export interface Alignment<Item> {
  rows: Aligned<Item>[];
  /** False: the sequences differ so much that they were aligned block by block, with more gaps than needed. */
  exact: boolean;
}

/** A diff costs the square of its edits. */
const MOST_EDITS = 1000;
const BLOCK = 50;

/** Aligns each sequence in turn to the rows so far. Only items with the same key share a row. */
export function align<Item>(
  sequences: readonly (readonly Item[])[],
  keyOf: (item: Item) => string,
  maxEditLength = MOST_EDITS,
): Alignment<Item> {
  let rows: { key: string; items: Aligned<Item> }[] = [];
  let exact = true;

  for (const [column, sequence] of sequences.entries()) {
    const known = rows.map(({ key }) => key);
    const keys = sequence.map(keyOf);
    const whole = diffArrays(known, keys, { maxEditLength });
    exact &&= whole !== undefined || known.length === 0 || keys.length === 0;

    const earlier = rows.values();
    let next = 0;
    rows = (whole ?? diffBlocks(known, keys)).flatMap(({ value, added, removed }) =>
      value.map((key) => {
        const left = added ? undefined : earlier.next().value?.items;
        const item = removed ? null : (sequence[next++] ?? null);
        return { key, items: [...(left ?? Array<null>(column).fill(null)), item] };
      }),
    );
  }
  return { rows: rows.map(({ items }) => items), exact };
}

function diffBlocks(
  left: string[],
  right: string[],
): { value: string[]; added: boolean; removed: boolean }[] {
  const blocks = Math.ceil(Math.max(left.length, right.length) / BLOCK);
  return Array.from({ length: blocks }, (_, block) => block * BLOCK).flatMap((start) =>
    diffArrays(left.slice(start, start + BLOCK), right.slice(start, start + BLOCK)),
  );
}
