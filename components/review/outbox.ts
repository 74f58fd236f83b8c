import { useSyncExternalStore } from 'react';
import { deleteAnnotation, saveAnnotations } from '@/lib/store/browser/annotations';
import { messageOf } from '@/lib/text/errors';
import { LABEL_FORMAT_VERSION, type Annotation, annotationSchema, type Rated } from '@/lib/trace/annotation';

interface Outbox {
  /** Changes not yet on disk, oldest first. They outlive the screen that made them. */
  waiting: readonly (() => Promise<unknown>)[];
  /** Why the oldest could not be written. */
  failure: string | null;
}

let outbox: Outbox = { waiting: [], failure: null };
let writing = false;
let lastTime = 0;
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
    for (let write = outbox.waiting[0]; write; write = outbox.waiting[0]) {
      await write();
      update({ waiting: outbox.waiting.slice(1), failure: null });
    }
  } catch (error) {
    update({ failure: messageOf(error) });
  } finally {
    writing = false;
  }
}

function post(write: () => Promise<unknown>): void {
  update({ waiting: [...outbox.waiting, write] });
  void flush();
}

/** Stamps a label with the time and starts to save it. */
export function record<Given extends Rated & Pick<Annotation, 'reviewer'>>(
  answer: Given,
): Annotation & Given {
  // The latest label stands, so no two may share an instant.
  lastTime = Math.max(Date.now(), lastTime + 1);
  const time = new Date(lastTime).toISOString();
  const annotation = annotationSchema.parse({ ...answer, hoplens_label: LABEL_FORMAT_VERSION, time });
  post(() => saveAnnotations([annotation]));
  return { ...answer, ...annotation };
}

export function retract(annotation: Annotation): void {
  post(() => deleteAnnotation(annotation));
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
