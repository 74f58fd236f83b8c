import { resultOf } from '@/lib/formats/chat/results';
import { fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { receiverIn, TRANSFERS } from './conventions';
import type { EvalSet } from './schema';
import { USER } from './turns';

type Fields = Record<string, unknown>;
type Invocation = EvalSet['evalCases'][number]['conversation'][number];

/** An eval case need not say which agent answered. */
const UNNAMED = 'agent';

const inPart = (part: Fields, kind: 'Call' | 'Response'): Fields =>
  fieldsOf(part[`function${kind}`] ?? part[`function_${kind.toLowerCase()}`]);

/** Who acts after these events: the last author, or the agent to which that one has transferred. */
function authorAfter(events: readonly Fields[], first: string): string {
  let author = first;
  for (const event of events) {
    if (event.author === USER) continue;
    const [own, before] = [textOf(event.author) ?? first, author];
    author = own;
    for (const part of recordsIn(fieldsOf(event.content).parts)) {
      const [call, answer] = [inPart(part, 'Call'), inPart(part, 'Response')];
      if (TRANSFERS.includes(String(call.name))) author = textOf(receiverIn(fieldsOf(call.args))) ?? own;
      if (TRANSFERS.includes(String(answer.name))) {
        if (resultOf(answer.response).succeeded === false) author = own;
        else if (author === own) author = before;
      }
    }
  }
  return author;
}

function eventsOf({ creationTimestamp, userContent, finalResponse, intermediateData }: Invocation): Fields[] {
  const { invocationEvents, toolUses, toolResponses } = intermediateData;
  const events: Fields[] = [
    { author: USER, content: userContent, timestamp: creationTimestamp || null },
    ...invocationEvents,
  ];
  let author = authorAfter(invocationEvents, UNNAMED);
  const unmatched = [...toolResponses];
  for (const functionCall of toolUses) {
    const at = unmatched.findIndex(
      ({ id, name }) => name === functionCall.name && (!id || !functionCall.id || id === functionCall.id),
    );
    const answers = at < 0 ? [] : unmatched.splice(at, 1).map((functionResponse) => ({ functionResponse }));
    const own = [[{ functionCall }], answers].map((parts) => ({ author, content: { parts } }));
    events.push(...own);
    author = authorAfter(answers.length > 0 ? own : own.slice(0, 1), author);
  }
  const parts = unmatched.map((functionResponse) => ({ functionResponse }));
  return [...events, { author, content: { parts } }, { author, content: finalResponse }];
}

/** Each case that has a conversation, as the session that it records. */
export function sessionsIn({ evalSetId, evalCases }: EvalSet): Fields[] {
  return evalCases
    .filter(({ conversation }) => conversation.length > 0)
    .map(({ evalId, conversation, sessionInput }) => ({
      id: `${evalSetId}/${evalId}`,
      ...sessionInput,
      events: conversation.flatMap((turn) =>
        eventsOf(turn).map((event) => ({ invocationId: turn.invocationId, ...event })),
      ),
    }));
}
