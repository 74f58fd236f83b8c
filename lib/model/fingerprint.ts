import { canonicalJson } from '@/lib/text/json';
import type { RunEvent } from './events';
import { digest } from './id';
import type { Run } from './run';

const MADE_FROM_CONTENT = /^[0-9a-f]{6}~[0-9a-f]{14}$/;

/** An id that the run's author chose, such as "run-1", may well name another run elsewhere. */
export function hasChosenId({ id }: Pick<Run, 'id'>): boolean {
  return !MADE_FROM_CONTENT.test(id);
}

/** What was said or asked for, without what a later copy may add, such as a result. */
function gistOf(event: RunEvent): unknown {
  if (event.type === 'call') return [event.tool, event.args];
  return 'text' in event ? event.text : event.type;
}

/** Stands for a run's first events, and still does once more are added. Stored labels hold it, so it must never change. */
export function digestOfStart({ events }: Run, length = events.length): string {
  return `${length}:${digest(canonicalJson(events.slice(0, length).map(gistOf)), 12)}`;
}

/** Tells a run from others with its id. Undefined where the id does that already. */
export function fingerprintOf(run: Run): string | undefined {
  return hasChosenId(run) ? digestOfStart(run) : undefined;
}

/** Whether the run is the one that had this fingerprint, or has grown from it. Without one, the id alone decides. */
export function hasFingerprint(run: Run, fingerprint: string | null | undefined): boolean {
  return !fingerprint || digestOfStart(run, Number.parseInt(fingerprint)) === fingerprint;
}
