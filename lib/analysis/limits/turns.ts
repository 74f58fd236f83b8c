import { isUsersTurn, type Message, type RunEvent } from '@/lib/model/events';

/** A time that the user said or decided something. */
export interface Turn {
  seq: number;
  message: Message;
  /** What an agent had just said, to which a bare "yes" refers. */
  asked: string | null;
  /** No agent has done anything yet, so this is part of the request. */
  opening: boolean;
  /** The seq of the next turn. */
  until: number;
}

export function listTurns(events: readonly RunEvent[]): Turn[] {
  const turns: Turn[] = [];
  const lastSaid = new Map<string | null, string>();
  let opening = true;
  events.forEach((event, seq) => {
    if (event.type !== 'message' || event.role === 'agent') opening = false;
    // A message of the user's need not say whom it is to.
    if (event.type === 'message' && event.role === 'agent')
      lastSaid.set(event.agent, event.text).set(null, event.text);
    if (!isUsersTurn(event)) return;
    const last = turns.at(-1);
    if (last) last.until = seq;
    turns.push({ seq, message: event, asked: lastSaid.get(event.agent) ?? null, opening, until: Infinity });
    lastSaid.clear();
  });
  return turns;
}
