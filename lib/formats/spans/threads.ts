import { textsOf } from '@/lib/formats/chat/messages';
import { groupBy } from '@/lib/text/order';
import type { SpanAnalysis } from './events';
import { quotes } from './handoffs';
import { isTurn, type SpanStep } from './steps';

/** How many of the latest texts a prompt is searched for, where it holds none as a message of its own. */
const MOST_QUOTED = 20;

/** The traces of one run, in the order in which they are told. */
export interface Threads {
  /** By trace. Those of one thread go on from one another, and the first thread is 0. */
  numbers: ReadonlyMap<string, number>;
  /** The traces that begin a later thread. */
  afresh: ReadonlySet<string>;
}

/**
 * An id may be used again, for another request. A trace whose recorded prompts hold nothing that was said before begins
 * a thread of its own. Where the record cannot show that, it goes on from the trace before.
 */
export function threadsOf({ steps, openings, delegations }: SpanAnalysis): Threads {
  const [numbers, afresh] = [new Map<string, number>(), new Set<string>()];
  /** The thread in which each request and reply was last made. */
  const [requests, replies] = [new Map<string, number>(), new Map<string, number>()];
  let latest: [text: string, thread: number][] = [];
  let [current, count] = [0, 0];

  /** `request` has begun this trace, so an earlier one in the same words, such as "Hi", is not recalled by it. */
  const recalledBy = (turns: readonly SpanStep[], request: string | null): number | undefined => {
    const prompts = [...new Set(turns.flatMap(({ operation }) => operation.input))];
    // A later prompt also has this trace's own replies, which may be as common as "Done."
    const known = [
      ...textsOf(prompts, 'user').map((text) => (text === request ? undefined : requests.get(text))),
      ...textsOf(turns[0]?.operation.input ?? [], 'agent').map((text) => replies.get(text)),
    ].find((thread) => thread !== undefined);
    return (
      known ??
      latest.findLast(([said]) => said !== request && prompts.some(({ text }) => quotes(text, said)))?.[1]
    );
  };

  for (const [traceId, own] of groupBy(steps, ({ operation }) => operation.traceId)) {
    const opening = openings.get(traceId);
    const turns = own.filter(isTurn);
    const prompted = turns.filter(({ operation }) => textsOf(operation.input, 'user').length > 0);
    const request = textsOf(opening?.messages ?? [], 'user').at(-1);
    if (opening && request !== undefined && requests.size > 0 && !delegations.has(opening.step)) {
      const showsAll =
        opening.isFresh &&
        !opening.isAnswer &&
        prompted.length > 0 &&
        !turns.some(({ operation }) => operation.isCut || operation.hasStoredHistory);
      const recalled = recalledBy(prompted, showsAll ? request : null);
      if (recalled === undefined && showsAll) afresh.add(traceId);
      current = recalled ?? (showsAll ? ++count : current);
    }
    const thread = numbers.get(own[0].parent?.operation.traceId ?? '') ?? current;
    numbers.set(traceId, thread);

    const said = turns.flatMap(({ operation }) => textsOf(operation.output, 'agent'));
    if (request !== undefined) requests.set(request, thread);
    for (const text of said) replies.set(text, thread);
    const texts = [request ?? [], said.slice(-1)].flat();
    latest = [...latest, ...texts.map((text): [string, number] => [text, thread])].slice(-MOST_QUOTED);
  }
  return { numbers, afresh };
}
