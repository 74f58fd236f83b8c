import { topicsOf } from '@/lib/passes/english/words';

const MOST_SENTENCES = 3;
/** A longer text would hold up the page. */
const LONGEST_TEXT = 200_000;
const SENTENCE = /\S.{0,400}?(?:[.!?](?=\s)|$)|\S.{0,400}/gm;
const RESTRICTS = /\b(?:not|never|no|only|until|without|unless|before)\b|n['’]t\b/i;

/**
 * The sentences of a brief that come nearest to a limit, nearest first: those that a status rests on, then those that
 * share its rarest words. Null: nothing can be said, since the limit has no English words or the brief is too long.
 */
export function nearestSentences(
  limit: string,
  brief: string,
  quotes: readonly string[] = [],
): string[] | null {
  const topicsIn = (text: string): string[] =>
    topicsOf(text.toLowerCase().replace(/\w+n['’]?t\b(?<=n['’]t|dont)|['’]\w+/g, ''));
  const wanted = [...new Set(topicsIn(limit))];
  if (wanted.length === 0 || brief.length > LONGEST_TEXT) return null;

  const sentences = [...new Set(brief.match(SENTENCE))].map((text) => ({
    text,
    topics: new Set(topicsIn(text)),
  }));
  const weights = wanted.map((topic) => {
    const holders = sentences.filter(({ topics }) => topics.has(topic)).length;
    return { topic, weight: Math.log(1 + sentences.length / Math.max(1, holders)) };
  });
  const ranked = sentences.flatMap(({ text, topics }) => {
    const shared = weights.reduce((sum, { topic, weight }) => sum + (topics.has(topic) ? weight : 0), 0);
    const isQuoted = quotes.some(
      (quote) => text.includes(quote) || (topics.size > 0 && quote.includes(text)),
    );
    const score = shared * (RESTRICTS.test(text) ? 1.5 : 1);
    return isQuoted || shared > 0 ? { text, isQuoted, score } : [];
  });
  return ranked
    .sort((a, b) => Number(b.isQuoted) - Number(a.isQuoted) || b.score - a.score)
    .slice(0, MOST_SENTENCES)
    .map(({ text }) => text);
}
