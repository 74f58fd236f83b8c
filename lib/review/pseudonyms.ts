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

/** By name, the pseudonym whose every item a reviewer answers, but not alike. Only they can say whether that is them. */
export function doubtfulPseudonyms(answers: Answers): Map<string, string> {
  const placed = earlierPseudonyms(answers);
  const everyone = [...answers.keys()].sort(compareText);
  const unclaimed = everyone.filter((name) => isPseudonym(name) && ![...placed.values()].includes(name));
  const doubtful = new Map<string, string>();
  for (const name of everyone.filter((name) => !isPseudonym(name) && !placed.has(name))) {
    const rival = unclaimed.find((other) =>
      [...(answers.get(other)?.keys() ?? [])].every((item) => answers.get(name)?.has(item)),
    );
    if (rival) doubtful.set(name, rival);
  }
  return doubtful;
}
