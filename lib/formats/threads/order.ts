import { groupBy } from '@/lib/text/order';
import type { Spawned, ThreadStep, Thread } from './thread';

export interface Placed {
  step: ThreadStep;
  thread: Thread;
  /** Unique in the run, whichever of its threads are loaded. */
  id: string;
  /** Never before the step that led to it. */
  time: number;
  /** Of a spawn: the thread that it started. */
  child?: Thread;
}

const IMPLIED = "The call that started this agent is not recorded. The brief is from the agent's own record.";

const timesOf = ({ steps }: Thread): number[] => steps.map(({ time }) => time).filter(Number.isFinite);
const startOf = (thread: Thread): number => timesOf(thread)[0] ?? NaN;
export const endOf = (thread: Thread): number => timesOf(thread).reduce((a, b) => Math.max(a, b), -Infinity);

export function briefOf({ steps }: Thread): string | null {
  const first = steps.find((step) => step.type === 'message' && step.role === 'user');
  return first?.type === 'message' ? first.text : null;
}

/**
 * Puts the steps of a lead and of the threads below it into one order. `late` are threads that began after their
 * parent's record ends: what the user had said by then is unknown, so they are left out.
 */
export function inOrder(lead: Thread, others: readonly Thread[]): { placed: Placed[]; late: Thread[] } {
  const byStart = others.toSorted((a, b) => startOf(a) - startOf(b) || 0);
  const unplaced = new Set(byStart);
  const indexes = [groupBy(byStart, ({ id }) => id), groupBy(byStart, ({ address }) => address)];
  const byParent = groupBy(byStart, ({ parent }) => parent);
  const claim = ({ addresses }: Spawned): Thread | undefined =>
    addresses
      .flatMap((address) => indexes.flatMap((index) => index.get(address) ?? []))
      .find((thread) => unplaced.delete(thread));

  const late: Thread[] = [];
  function stepsOf(thread: Thread, start: number): Placed[] {
    const counts = new Map<string, number>();
    let clock = start;
    const own = thread.steps.map((step): Placed => {
      const count = (counts.get(step.id) ?? 0) + 1;
      counts.set(step.id, count);
      const id = [thread !== lead && thread.id, step.id, count > 1 && count].filter(Boolean).join(':');
      const time = step.time > clock || Number.isNaN(clock) ? step.time : clock;
      // A report may be recorded with its call, ahead of calls that were made while that ran.
      if (step.type !== 'report') clock = time;
      return { step, thread, id, time, child: step.type === 'spawn' ? claim(step) : undefined };
    });
    for (const child of byParent.get(thread.id)?.filter((one) => unplaced.delete(one)) ?? []) {
      const time = startOf(child);
      if (time > endOf(thread)) {
        late.push(child);
        continue;
      }
      const id = `${child.id}:delegation`;
      const step: ThreadStep = {
        type: 'spawn',
        id,
        time,
        addresses: [child.id],
        name: child.name,
        hint: IMPLIED,
      };
      own.push({ step, thread, id, time: time || clock, child });
    }
    return own.reverse();
  }

  const placed: Placed[] = [];
  // A stack, since a chain of delegations may be very deep.
  const open = [stepsOf(lead, NaN)];
  while (open.length > 0) {
    const next = open.at(-1)?.pop();
    if (!next) open.pop();
    else if (placed.push(next) && next.child) open.push(stepsOf(next.child, next.time));
  }
  // The sort is stable: without times, an agent's steps stay right after its delegation.
  const start = placed.find(({ time }) => Number.isFinite(time))?.time ?? 0;
  return { placed: placed.sort((a, b) => (a.time || start) - (b.time || start)), late };
}
