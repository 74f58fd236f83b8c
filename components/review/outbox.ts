import { useSyncExternalStore } from 'react';
import { deleteAnnotation, keyOf, listAnnotations, saveAnnotations } from '@/lib/release/browser/annotations';
import { AnswerClock } from '@/lib/release/browser/clock';
import type { StoredAnnotation } from '@/lib/release/browser/database';
import { messageOf } from '@/lib/text/errors';
import { LABEL_FORMAT_VERSION, type Annotation, annotationSchema, type Rated } from '@/lib/model/annotation';

interface Change {
  annotation: Annotation;
  /** It takes the label back. */
  undo: boolean;
}

interface Outbox {
  /** Changes not yet on disk, oldest first. They outlive the screen that made them. */
  waiting: readonly Change[];
  /** On disk, but not yet read back from it. */
  written: readonly Change[];
  /** Why the oldest could not be written. */
  failure: string | null;
}

let outbox: Outbox = { waiting: [], written: [], failure: null };
let writing = false;
const clock = new AnswerClock();
const listeners = new Set<() => void>();

const askBeforeLeaving = (event: Event): void => event.preventDefault();

function update(change: Partial<Outbox>): void {
  outbox = { ...outbox, ...change };
  if (outbox.waiting.length > 0) window.addEventListener('beforeunload', askBeforeLeaving);
  else window.removeEventListener('beforeunload', askBeforeLeaving);
  for (const listener of listeners) listener();
}

/** Writes in order and stops at a failure, so that an undo can never overtake its label. */
export async function flush(): Promise<void> {
  if (writing) return;
  writing = true;
  try {
    for (let next = outbox.waiting[0]; next; next = outbox.waiting[0]) {
      await (next.undo ? deleteAnnotation(next.annotation) : saveAnnotations([next.annotation]));
      update({ waiting: outbox.waiting.slice(1), written: [...outbox.written, next], failure: null });
    }
  } catch (error) {
    update({ failure: messageOf(error) });
  } finally {
    writing = false;
  }
}

function post(change: Change): void {
  update({ waiting: [...outbox.waiting, change] });
  void flush();
}

/** Stamps a label with the time and starts to save it. */
export function record<Given extends Rated & Pick<Annotation, 'reviewer'>>(
  answer: Given,
): Annotation & Given {
  const time = new Date().toISOString();
  const annotation = clock.stamp(
    annotationSchema.parse({ ...answer, hoplens_label: LABEL_FORMAT_VERSION, time }),
  );
  post({ annotation, undo: false });
  return { ...answer, ...annotation };
}

export function retract(annotation: Annotation): void {
  post({ annotation, undo: true });
}

/** The labels on disk. The header reads them after every change, which keeps the clock ahead of them all. */
export async function readBack(): Promise<StoredAnnotation[]> {
  const read = new Set(outbox.written);
  const stored = await listAnnotations();
  clock.note(stored);
  update({ written: outbox.written.filter((change) => !read.has(change)) });
  return stored;
}

/** The labels as the user has left them, whether or not the disk has followed. */
export function withChanges(
  stored: readonly StoredAnnotation[],
  { written, waiting }: Outbox,
): StoredAnnotation[] {
  const all = new Map(stored.map((annotation) => [JSON.stringify(keyOf(annotation)), annotation]));
  for (const { annotation, undo } of [...written, ...waiting]) {
    const key = JSON.stringify(keyOf(annotation));
    if (undo) all.delete(key);
    else if (!all.has(key)) all.set(key, { ...annotation, exported: false });
  }
  return [...all.values()];
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useOutbox(): Outbox {
  return useSyncExternalStore(
    subscribe,
    () => outbox,
    () => outbox,
  );
}
