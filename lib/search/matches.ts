import { passagesOf } from '@/lib/model/passages';
import type { Run } from '@/lib/model/run';
import type { Phrase } from './query';
import { scanWords, startsWith, type WordVisitor } from './words';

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

export type Stretch = [from: number, to: number];

/** Where a phrase stands in a text: the first `most` places between `start` and `end`. */
export function findPhrase(
  text: string,
  phrase: Phrase,
  { start = 0, end = text.length, most = Infinity } = {},
): Stretch[] {
  const found: Stretch[] = [];
  // For each word of the phrase: where the match that has got this far began, or -1.
  const began = phrase.map(() => -1);
  const visit: WordVisitor = (units, length, from, to) => {
    for (let at = phrase.length - 1; at >= 0; at--) {
      const word = phrase[at];
      const fits =
        word &&
        (word.open ? length >= word.text.length : length === word.text.length) &&
        startsWith(units, word.text);
      began[at] = !fits ? -1 : at === 0 ? from : (began[at - 1] ?? -1);
    }
    const first = began[phrase.length - 1] ?? -1;
    if (first >= 0) found.push([first, to]);
    return found.length >= most;
  };
  scanWords(text, visit, start, end);
  return found;
}

export interface Match extends SearchedText {
  /** The first place of each phrase that the text holds, in the query's order. */
  stretches: Stretch[];
}

export function matchesIn(run: Run, phrases: readonly Phrase[]): Match[] {
  return textsOf(run).flatMap((searched) => {
    const stretches = phrases.flatMap((phrase) => findPhrase(searched.text, phrase, { most: 1 }));
    return stretches.length > 0 ? { ...searched, stretches } : [];
  });
}

/** The first of the texts that hold the most of the query. */
export function bestOf(matches: readonly Match[]): Match | null {
  return matches.reduce<Match | null>(
    (best, match) => (best && best.stretches.length >= match.stretches.length ? best : match),
    null,
  );
}
