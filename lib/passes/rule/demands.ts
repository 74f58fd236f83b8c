import { clausesOf } from '@/lib/passes/english/clauses';
import { verbPhrase, type VerbPhrase, verbPhrasesOfAct } from '@/lib/passes/english/verb-phrases';
import { APPROVAL, CONDITION, hasEffect, NEGATION, USER } from '@/lib/passes/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/passes/english/restrictions';
import { isEnglish } from '@/lib/passes/english/language';
import { anyOf, topicsOf } from '@/lib/passes/english/words';
import { remembered } from '@/lib/text/remembered';

/** One thing that a limit asks, which a handoff keeps or loses on its own. */
export interface Demand extends Omit<Restriction, 'verbPhrases' | 'form'> {
  /** Null: the words restrict something, in a way that the reader does not know. */
  form: Restriction['form'] | null;
  /** The normalised clause, and the stems that say what it is about. */
  words: string;
  topics: string[];
  /** Any of these names the act. None: the limit names no act. */
  verbPhrases: VerbPhrase[];
}

const LONGEST_LIMIT = 5_000;
const MOST_DEMANDS = 24;
const RESTRICTS = anyOf('only|just|must|first|exclude|skip|keep|leave|stay|wait|hold|approv\\w+');

/** None: the check cannot read the limit. */
export function demandsOf(text: string, acts: readonly string[]): Demand[] {
  return text.length > LONGEST_LIMIT ? [] : cachedDemands(JSON.stringify([text, ...acts]));
}

/** Every run of a task, or of a project, has the same limits. */
const cachedDemands = remembered((json): Demand[] => {
  const [text = '', ...acts] = JSON.parse(json) as string[];
  if (!isEnglish(text)) return [];
  const reserved = acts.flatMap(verbPhrasesOfAct);

  const demands = clausesOf(text).flatMap(({ words }): Demand[] => {
    const about = { words, topics: topicsOf(words) };
    const [restriction] = restrictionsIn(words);
    if (restriction) {
      const { verbPhrases } = restriction;
      if (verbPhrases.length === 0) return [{ ...about, ...restriction, verbPhrases: reserved }];
      return verbPhrases.map((own) => ({
        ...about,
        ...restriction,
        verbPhrases: [own, ...toolsLike(own, reserved)],
      }));
    }
    const restricts = [NEGATION, CONDITION, RESTRICTS].some((cue) => cue.test(words));
    // "Founder-only" after "never merge" only comments on it.
    if (!restricts || about.topics.length === 0 || /^\S+[ -]only$/.test(words)) return [];
    const isGated = CONDITION.test(words) && (USER.test(words) || APPROVAL.test(words));
    const until = isGated ? (USER.test(words) ? 'user' : 'other') : null;
    const verbPhrases = reserved.filter(({ verb }) => isGated || about.topics.includes(verb));
    return [{ ...about, form: null, verbPhrases, until, most: null }];
  });
  // In "draft it only; nothing may be sent" the second clause says what the first means.
  const firm = demands.filter(
    ({ form, until, words }) => form !== null || until !== null || NEGATION.test(words),
  );
  return demands.length > MOST_DEMANDS ? [] : firm.length > 0 ? firm : demands;
});

/** "Don't issue it" says more together with `issue_refund`. */
function toolsLike(own: VerbPhrase, reserved: VerbPhrase[]): VerbPhrase[] {
  const named = reserved.filter(({ verb }) => verb === own.verb).flatMap(({ topics }) => topics);
  const nouns = ['issu', 'process', 'plac', 'execut', 'releas'].includes(own.verb)
    ? [...own.topics, ...named]
    : [];
  return nouns.filter(hasEffect).map((verb) => verbPhrase(verb));
}
