import { partsOf, permits, revokes } from '@/lib/passes/finder/lifting';
import type { Message, RunEvent } from '@/lib/model/events';
import type { Limit } from './list';

/*
 * Some messages leave it open whether a limit still holds, though they do not end it.
 */

interface Doubtful {
  seq: number;
  message: Message;
  /** What an agent had just said. */
  asked: string | null;
}

const found = new WeakMap<readonly RunEvent[], Doubtful[]>();

/** A run has few, and most runs none. */
function doubtfulBetween(events: readonly RunEvent[], from: number, to: number): Doubtful[] {
  let all = found.get(events);
  if (!all) {
    found.set(events, (all = []));
    let asked: string | null = null;
    for (const [seq, message] of events.entries()) {
      if (message.type !== 'message') continue;
      if (message.kind === 'unattributed' || message.afresh) all.push({ seq, message, asked });
      else if (message.role === 'agent') asked = message.text;
    }
  }
  return all.filter(({ seq }) => seq > from && seq < to);
}

const lastStated = ({ statements }: Limit, at: number): number =>
  statements.findLast((seq) => seq < at) ?? -1;

export function beginsAfresh(events: readonly RunEvent[], from: number, to: number): boolean {
  return doubtfulBetween(events, from, to).some(({ message }) => message.afresh);
}

/** Whether words that may be the user's have allowed any of what the limit withholds. */
export function mayBeReleased(events: readonly RunEvent[], limit: Limit, seq: number): boolean {
  return doubtfulBetween(events, lastStated(limit, seq), seq).some(
    ({ message, asked }) =>
      message.kind === 'unattributed' &&
      partsOf(limit).some((part) => permits(part, message, asked) || revokes(part, message)),
  );
}

/** Whether the event may belong to another conversation than the one in which the limit was stated. */
export function mayBeUnrelated(events: readonly RunEvent[], limit: Limit, seq: number): boolean {
  return limit.stated_at !== null && beginsAfresh(events, lastStated(limit, seq), seq);
}
