import { type Annotation, isReview, type Review, subjectOf } from '@/lib/model/annotation';
import { announcing } from './changes';
import { database, keysUnder, type AnnotationKey, type StoredAnnotation } from './database';

// The value is part of the key, so that no label can ever overwrite another.
export function keyOf(annotation: Annotation): AnnotationKey {
  const { run_id, question, reviewer, time, value, source } = annotation;
  const key: AnnotationKey = ['label', run_id, question, subjectOf(annotation) ?? '', reviewer, time, value];
  return source === 'judge' ? [...key, source] : key;
}

/** Every label ever saved, or those of one run, whether or not the run is loaded. */
export async function listAnnotations(runId?: string): Promise<StoredAnnotation[]> {
  const range = runId === undefined ? keysUnder('label') : keysUnder('label', runId);
  return (await (await database()).getAll('work', range)) as StoredAnnotation[];
}

/** People's answers to the Review screen's questions. */
export async function listReviews(runId?: string): Promise<Review[]> {
  return (await listAnnotations(runId)).filter(isReview).filter(({ source }) => source !== 'judge');
}

/** Resolves once the labels are on disk, all or none. */
export function saveAnnotations(
  annotations: readonly Annotation[],
  { exported = false } = {},
): Promise<unknown> {
  return announcing(async () => {
    const { store, done } = (await database()).transaction('work', 'readwrite', { durability: 'strict' });
    return Promise.all([
      done,
      ...annotations.map((annotation) => store.put({ ...annotation, exported }, keyOf(annotation))),
    ]);
  });
}

/** Notes that these labels are in a file. One that another tab has taken back meanwhile stays gone. */
export function markExported(annotations: readonly Annotation[]): Promise<unknown> {
  return announcing(async () => {
    const { store, done } = (await database()).transaction('work', 'readwrite');
    const mark = async (key: AnnotationKey): Promise<unknown> => {
      const stored = (await store.get(key)) as StoredAnnotation | undefined;
      return stored && store.put({ ...stored, exported: true }, key);
    };
    return Promise.all([done, ...annotations.map(keyOf).map(mark)]);
  });
}

/** Takes one label back, so that the one before it stands again. */
export function deleteAnnotation(annotation: Annotation): Promise<void> {
  return announcing(async () => (await database()).delete('work', keyOf(annotation)));
}
