import { type Annotation, authorOf, itemKey } from '@/lib/model/annotation';
import { labelKey } from '@/lib/model/labels';

/** The same for all of one reviewer's labels on one item. */
export const authorKey = (annotation: Annotation): string =>
  itemKey(annotation) + labelKey(authorOf(annotation));

/** Between two made at the same instant the value decides, so that the order of files never does. */
function isLater(a: Annotation, b: Annotation): boolean {
  return (Date.parse(a.time) - Date.parse(b.time) || Number(a.value > b.value)) > 0;
}

/** Labels are only ever added. These are the ones that count: each reviewer's latest on each item. */
export function standingAnnotations<Kept extends Annotation>(annotations: readonly Kept[]): Kept[] {
  const latest = new Map<string, Kept>();
  for (const annotation of annotations) {
    const key = authorKey(annotation);
    const rival = latest.get(key);
    if (!rival || isLater(annotation, rival)) latest.set(key, annotation);
  }
  return [...latest.values()];
}
