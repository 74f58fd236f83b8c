import { compareText } from '@/lib/text/order';

export const PSEUDONYM = /^Anonymous (\d+)$/;

/** By reviewer, and then by item, what each answered. */
export type Answers = Map<string, Map<string, unknown>>;

export const isPseudonym = (name: string): boolean => PSEUDONYM.test(name);

/** By name, the pseudonyms that reviewers have on an earlier site: whoever gives all the answers of one is that person. */
export function earlierPseudonyms(answers: Answers): Map<string, string> {
  const everyone = [...answers].sort(([a], [b]) => compareText(a, b));
  const pseudonyms = new Map<string, string>();
  // The longest first, since one reviewer's answers may be among another's.
  const earlier = everyone.filter(([name]) => isPseudonym(name)).sort(([, a], [, b]) => b.size - a.size);
  for (const [pseudonym, items] of earlier) {
    const same = everyone.find(
      ([name, own]) =>
        !isPseudonym(name) &&
        !pseudonyms.has(name) &&
        [...items].every(([item, value]) => own.get(item) === value),
    );
    if (same) pseudonyms.set(same[0], pseudonym);
  }
  return pseudonyms;
}
