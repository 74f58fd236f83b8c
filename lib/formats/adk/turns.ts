import { RETOLD_PART, retoldFrom } from './conventions';
import type { SessionEvent } from './schema';

export const USER = 'user';

/** An event, with what only the rest of the session can tell about it. */
export interface Turn extends SessionEvent {
  time: number | null;
  /** The author or, if that is the user, the agent that answers. */
  agent: string | null;
  /** A workflow stores what it gives a node as if the user had said it. */
  isNodeInput: boolean;
}

/** Python counts seconds and TypeScript milliseconds. 1e11 is 1973 in the one and 5138 in the other. */
const inMilliseconds = (timestamp: number): number => (timestamp < 1e11 ? timestamp * 1000 : timestamp);

export function turnsOf(events: readonly SessionEvent[]): Turn[] {
  const start = inMilliseconds(events.find(({ timestamp }) => timestamp)?.timestamp ?? 0);
  let answerer = events.findLast(({ author }) => author !== USER);
  const whole = events.filter(({ partial }) => !partial);
  return whole
    .map((event, index) => ({ event, before: whole[index - 1] }))
    .reverse()
    .map(({ event, before }) => {
      if (event.author !== USER) answerer = event;
      const time = event.timestamp ? Math.round(inMilliseconds(event.timestamp) - start) / 1000 : null;
      // The user's own words begin an invocation, or answer a pause in it.
      const isMidway =
        event.invocationId !== null &&
        event.invocationId === before?.invocationId &&
        !before.longRunningToolIds?.length;
      const isNodeInput =
        event.author === USER &&
        isMidway &&
        Boolean(answerer?.nodeInfo?.path) &&
        event.content.parts.some(({ text }) => text);
      return {
        ...event,
        time: Number.isFinite(time) ? time : null,
        agent: answerer?.author ?? null,
        isNodeInput,
      };
    })
    .reverse();
}

/** Parts an event's text into its author's own words and thoughts, and ADK's retelling of other agents' turns. */
export function wordsOf({ content }: SessionEvent): { own: string; retold: string; reasoning: string } {
  const textsOf = (isThought: boolean): string[] =>
    content.parts.flatMap(({ text, thought }) => (text && thought === isThought ? text : []));
  const texts = textsOf(false);
  const from = retoldFrom(texts);
  const isRetold = (text: string, index: number): boolean =>
    index === from || (index > from && (RETOLD_PART.test(text) || retoldFrom([text]) === 0));
  return {
    own: texts
      .filter((text, index) => !isRetold(text, index))
      .join('\n')
      .trim(),
    retold: texts.filter(isRetold).join('\n').trim(),
    reasoning: textsOf(true).join('\n').trim(),
  };
}

/** A session has no list of agents: a name is one if it speaks, or is transferred to. */
export function agentsIn(events: readonly SessionEvent[]): Set<string> {
  const agents = new Set(
    events.flatMap(({ author, actions }) => [author, actions.transferToAgent ?? author]),
  );
  agents.delete(USER);
  return agents;
}
