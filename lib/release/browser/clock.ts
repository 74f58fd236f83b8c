import { authorKey } from '@/lib/review/standing';
import { type Annotation, itemKey } from '@/lib/model/annotation';

const LAST_INSTANT = Date.parse('9999-12-31T23:59:59.999Z');

/**
 * Now, or just after the latest of these times. The later of two answers stands, here and in any file, so a new one
 * must follow those that a wrong clock or time zone has dated ahead.
 */
export function timeAfter(times: readonly number[], now = Date.now()): string {
  const time = times.reduce((latest, other) => Math.max(latest, other + 1), now);
  return new Date(Math.min(time, LAST_INSTANT)).toISOString();
}

/** The same for answers of which only the latest counts. Anyone's decision replaces anyone's, also one for every run. */
function conflictKeyOf(annotation: Annotation): string {
  if (annotation.question === 'limit') return annotation.limit;
  return annotation.question === 'approval' ? itemKey(annotation) : authorKey(annotation);
}

/** Dates new answers without waiting for the store. */
export class AnswerClock {
  private readonly latest = new Map<string, number>();
  /** Keeps answers in order that come within one millisecond. */
  private now = 0;

  note(annotations: readonly Annotation[]): void {
    for (const annotation of annotations) {
      const key = conflictKeyOf(annotation);
      this.latest.set(key, Math.max(Date.parse(annotation.time), this.latest.get(key) ?? 0));
    }
  }

  /** The answer, dated after every one that it is meant to replace. */
  stamp(annotation: Annotation): Annotation {
    this.now = Math.max(Date.now(), this.now + 1);
    const time = timeAfter([this.latest.get(conflictKeyOf(annotation)) ?? 0], this.now);
    const stamped = { ...annotation, time };
    this.note([stamped]);
    return stamped;
  }
}
