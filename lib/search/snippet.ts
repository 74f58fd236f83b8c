import type { Run } from '@/lib/model/run';
import { bestOf, findPhrase, matchesIn } from './matches';
import type { Phrase } from './query';
import { LONGEST_WORD } from './words';

// Little comes before the match, so that a phone still shows it.
const [BEFORE, AFTER] = [24, 200];

export interface Snippet {
  /** Where in the run it stands. */
  name: string;
  pieces: { text: string; marked: boolean }[];
}

/** One line around a run's best match. */
export function snippetOf(run: Run, phrases: readonly Phrase[]): Snippet | null {
  const match = bestOf(matchesIn(run, phrases));
  if (!match) return null;
  const { name, text, stretches } = match;
  // The run's page shows the query's first term, so the line must take that in.
  const starts = stretches.map(([from]) => from);
  const first = Math.min(...starts.filter((from) => from > (starts[0] ?? 0) - AFTER / 2));
  const start =
    first <= BEFORE
      ? 0
      : wholeCharacter(text, first - BEFORE + text.slice(first - BEFORE, first).indexOf(' ') + 1);
  const end = wholeCharacter(text, Math.min(text.length, first + AFTER));
  const reach = { start: first, end: Math.min(text.length, end + LONGEST_WORD) };
  const marks = phrases.flatMap((phrase) => findPhrase(text, phrase, reach)).concat(stretches);

  const pieces: Snippet['pieces'] = start > 0 ? [{ text: '…', marked: false }] : [];
  let done = start;
  const take = (upTo: number, marked: boolean): void => {
    const to = Math.min(upTo, end);
    if (to > done) pieces.push({ text: text.slice(done, to).replace(/\s+/g, ' '), marked });
    done = Math.max(done, to);
  };
  for (const [from, to] of marks.sort(([a], [b]) => a - b)) {
    take(from, false);
    take(to, true);
  }
  take(end, false);
  if (end < text.length) pieces.push({ text: '…', marked: false });
  return { name, pieces };
}

function wholeCharacter(text: string, at: number): number {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}
