import { passagesOf } from '@/lib/model/passages';
import type { Run } from '@/lib/model/run';

export interface SearchedText {
  /** Null for what belongs to the whole run. */
  seq: number | null;
  /** Says where in the run it stands. */
  name: string;
  text: string;
}

/** All of a run that is searched. Raise `WORDS_VERSION` with any change. */
export function textsOf({ events, request, task, source_file }: Run): SearchedText[] {
  const texts: SearchedText[] = [];
  const agents = new Map<string, number>();
  events.forEach((event, seq) => {
    for (const agent of event.type === 'handoff' ? [event.from, event.to] : [event.agent])
      if (agent && !agents.has(agent)) agents.set(agent, seq);
    for (const { name, text } of passagesOf(event)) {
      if (text) texts.push({ seq, name: name?.toLowerCase() ?? event.type, text });
    }
    if (event.type === 'call') texts.push({ seq, name: 'tool', text: event.tool });
  });
  if (request) texts.push({ seq: null, name: 'request', text: request });
  // Names come last, so that a row shows what was said where that matches as well.
  if (task) texts.push({ seq: null, name: 'task', text: task });
  for (const [text, seq] of agents) texts.push({ seq, name: 'agent', text });
  if (source_file) texts.push({ seq: null, name: 'file', text: source_file });
  return texts;
}
