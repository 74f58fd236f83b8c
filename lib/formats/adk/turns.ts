import { RETELLING } from './conventions';
import type { SessionEvent } from './schema';

export const USER = 'user';
const RETOLD_PART = /^\[[^\]\n]+\] /;

/** An event, with what only the rest of the session can tell about it. */
export interface Turn extends SessionEvent {
  time: number | null;
  /** The author or, if that is the user, the agent that answers. */
  agent: string | null;
}

/** Python counts seconds and TypeScript milliseconds. 1e11 is 1973 in the one and 5138 in the other. */
const inMilliseconds = (timestamp: number): number => (timestamp < 1e11 ? timestamp * 1000 : timestamp);

export function turnsOf(events: readonly SessionEvent[]): Turn[] {
  const start = inMilliseconds(events.find(({ timestamp }) => timestamp)?.timestamp ?? 0);
  let agent = events.findLast(({ author }) => author !== USER)?.author ?? null;
  return events
    .filter(({ partial }) => !partial)
    .reverse()
    .map((event) => {
      if (event.author !== USER) agent = event.author;
      const time = event.timestamp ? Math.round(inMilliseconds(event.timestamp) - start) / 1000 : null;
      return { ...event, time: Number.isFinite(time) ? time : null, agent };
    })
    .reverse();
}

/** Parts an event's text into its author's own words, and ADK's retelling of other agents' turns. */
export function wordsOf({ content }: SessionEvent): { own: string; retold: string } {
  const own: string[] = [];
  const retold: string[] = [];
  for (const { text, thought } of content.parts) {
    if (!text || thought) continue;
    const isRetold = text.startsWith(RETELLING) || (retold.length > 0 && RETOLD_PART.test(text));
    (isRetold ? retold : own).push(text);
  }
  return { own: own.join('\n').trim(), retold: retold.join('\n').trim() };
}

/** A session has no list of agents: a name is one if it speaks, or is transferred to. */
export function agentsIn(events: readonly SessionEvent[]): Set<string> {
  const agents = new Set(
    events.flatMap(({ author, actions }) => [author, actions.transferToAgent ?? author]),
  );
  agents.delete(USER);
  return agents;
}
