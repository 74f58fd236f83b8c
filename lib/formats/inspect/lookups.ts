import { messagesIn } from '@/lib/formats/chat/messages';
import { type Fields, fieldsOf } from '@/lib/formats/payload';
import { groupBy } from '@/lib/text/order';
import type { Ranges, Sample } from './sample';

/** What the reader of one event needs to know of the whole sample. The maps are by call, and a reader may use them up. */
export interface Lookups {
  request: string;
  /** The approvers' last word. */
  decided: Map<unknown, Fields[]>;
  answers: Map<unknown, Fields[]>;
  /** The calls that Inspect ran itself. */
  withEvents: Set<unknown>;
  messagesOf: (ranges: unknown) => Fields[];
}

export const isDecision = ({ event, decision }: Fields): boolean =>
  event === 'approval' && decision !== 'escalate';

export function lookupsOf({ input, events, pool }: Sample): Lookups {
  return {
    request:
      messagesIn(input, 'user')
        .findLast(({ role }) => role === 'user')
        ?.text.trim() ?? '',
    decided: groupBy(events.filter(isDecision), ({ call }) => fieldsOf(call).id),
    answers: groupBy(
      pool.filter(({ role }) => role === 'tool'),
      ({ tool_call_id }) => tool_call_id,
    ),
    withEvents: new Set(events.filter(({ event }) => event === 'tool').map(({ id }) => id)),
    messagesOf: (ranges) => (ranges as Ranges).flatMap(([start, end]) => pool.slice(start, end)),
  };
}
