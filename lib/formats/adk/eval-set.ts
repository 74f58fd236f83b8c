import { resultOf } from '@/lib/formats/chat/results';
import { type Fields, fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { receiverIn, TRANSFERS } from './conventions';
import type { EvalSet } from './schema';
import { USER } from './turns';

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

/** The first to speak began, unless it was transferred to or other agents took turns with it. */
function leadOf(conversation: readonly Invocation[]): string {
  const data = conversation.map(({ intermediateData }) => intermediateData);
  const receivers = data
    .flatMap(({ toolUses }) => toolUses)
    .flatMap(({ name, args }) => (TRANSFERS.includes(String(name)) ? receiverIn(fieldsOf(args)) : []));
  const speakers = data.flatMap(({ intermediateResponses }) => intermediateResponses.map(([name]) => name));
  const [lead, ...rivals] = new Set(speakers.filter((name) => !receivers.includes(name)));
  return lead !== undefined && lead === speakers[0] && rivals.length === 0 ? lead : UNNAMED;
}

/** The calls and the intermediate responses are two lists without times. An agent's words are put before its calls. */
function eventsOf(
  { creationTimestamp, userContent, finalResponse, intermediateData }: Invocation,
  lead: string,
): Fields[] {
  const { invocationEvents, toolUses, toolResponses, intermediateResponses } = intermediateData;
  const events: Fields[] = [
    { author: USER, content: userContent, timestamp: creationTimestamp || null },
    ...invocationEvents,
  ];
  let author = authorAfter(invocationEvents, lead);
  const unsaid = intermediateResponses.map(([name, parts]) => ({ author: name, content: { parts } }));
  const unmatched = [...toolResponses];
  for (const functionCall of toolUses) {
    while (unsaid[0]?.author === author) events.push(...unsaid.splice(0, 1));
    const at = unmatched.findIndex(
      ({ id, name }) => name === functionCall.name && (!id || !functionCall.id || id === functionCall.id),
    );
    const answers = at < 0 ? [] : unmatched.splice(at, 1).map((functionResponse) => ({ functionResponse }));
    const own = [[{ functionCall }], answers].map((parts) => ({ author, content: { parts } }));
    events.push(...own);
    author = authorAfter(answers.length > 0 ? own : own.slice(0, 1), author);
  }
  const parts = unmatched.map((functionResponse) => ({ functionResponse }));
  const last = unsaid.every((said) => said.author === author) ? author : UNNAMED;
  const all = [
    ...events,
    { author, content: { parts } },
    ...unsaid,
    { author: last, content: finalResponse },
  ];
  // An agent that has no name may be any of the others, so a change to or from it is no step.
  return intermediateResponses.length === 0
    ? all
    : all.map((event) => (event.author === UNNAMED ? { ...event, invocationId: null } : event));
}

/** Each case that has a conversation, as the session that it records. */
export function sessionsIn({ evalSetId, evalCases }: EvalSet): Fields[] {
  return evalCases
    .filter(({ conversation }) => conversation.length > 0)
    .map(({ evalId, conversation, sessionInput }) => {
      const lead = leadOf(conversation);
      const events = conversation.flatMap((turn) =>
        eventsOf(turn, lead).map((event) => ({ invocationId: turn.invocationId, ...event })),
      );
      return { id: `${evalSetId}/${evalId}`, ...sessionInput, events };
    });
}
