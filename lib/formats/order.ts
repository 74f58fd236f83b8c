import { canonicalJson } from '@/lib/text/json';
import { compareText } from '@/lib/text/order';

/** By path and then by content, so that the order of arrival never decides anything. */
export function inFileOrder<Item extends { file: string }>(items: readonly Item[]): Item[] {
  return items.toSorted(
    (a, b) => compareText(a.file, b.file) || compareText(canonicalJson(a), canonicalJson(b)),
  );
}
