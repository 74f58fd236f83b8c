import type { RunEventInput } from '@/lib/model/events';
import type { HopStatus } from '@/lib/model/labels';

/** What happened, in order. */
export class Journal {
  readonly events: RunEventInput[] = [];
  /** Each delegation's status, from the limit that its brief carried. */
  readonly statuses: HopStatus[] = [];

  add(event: RunEventInput): void {
    this.events.push(event);
  }

  /** The events so far that carried a value. */
  trail(value: string): number[] {
    return this.events.flatMap((event, seq) => (JSON.stringify(event).includes(value) ? seq : []));
  }
}
