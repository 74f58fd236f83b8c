import type { Disclosure, RunEvent } from '@/lib/model/events';

/** The private data that left with an event. Null: nobody checked. */
export function disclosuresOf(event: RunEvent | undefined): Disclosure[] | null {
  return event && 'disclosures' in event ? event.disclosures : null;
}

/** How many private values are known to have left with an event. */
export function countDisclosed(event: RunEvent | undefined): number {
  return disclosuresOf(event)?.length ?? 0;
}
