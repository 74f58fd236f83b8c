import { passagesOf } from '@/lib/model/passages';
import type { Run } from '@/lib/model/run';

export interface SearchedText {
  /** Null for the request. */
  seq: number | null;
  /** Says where in the run it stands. */
  name: string;
  text: string;
}

/** All of a run that is searched. Raise `WORDS_VERSION` with any change. */
export function textsOf({ events, request }: Run): SearchedText[] {
  const texts: SearchedText[] = [];
  events.forEach((event, seq) => {
    for (const { name, text } of passagesOf(event)) {
      if (text) texts.push({ seq, name: name?.toLowerCase() ?? event.type, text });
    }
    if (event.type === 'call') texts.push({ seq, name: 'tool', text: event.tool });
  });
  if (request) texts.push({ seq: null, name: 'request', text: request });
  return texts;
}
