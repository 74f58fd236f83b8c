import type { Run } from '@/lib/model/run';
import type { Phrase } from './query';
import { type SearchedText, textsOf } from './texts';
import { scanWords, startsWith, type WordVisitor } from './words';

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
