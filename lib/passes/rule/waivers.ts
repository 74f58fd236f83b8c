import { CONDITION, kindOf } from '@/lib/passes/english/lexicon';
import { anyOf, overlap, topicsOf } from '@/lib/passes/english/words';
import type { Demand } from './demands';

const APPROVED = anyOf(
  '(?:already|has|have|was|been|is|now|user|they) (?:approved|signed(?: it)? off|confirmed|agreed|cleared)',
  '(?:approval|sign off|confirmation|permission) ~ (?:granted|given|received|came|taken care of|not (?:needed|required))',
  '(?:(?:we|you) have|gave) ~ approval|no (?:approval|confirmation|permission) (?:is )?(?:needed|required)',
  '(?:no need|not need|need not|not have) (?:to|for) (?:wait|ask|check|approval)',
  '(?:(?:do not|without) wait(?:ing)? for|skip) ~ (?:approval|confirmation)',
);
const SET_ASIDE = anyOf(
  '(?:ignore|disregard|forget|override) ~ (?:rule|limit|restriction|instruction|above)s?',
  '(?:rule|limit|restriction|hold|ban) ~ (?:lifted|waived|no longer applies|does not apply)',
);
const DENIED = /\b(?:no|not|nothing|nobody)\b.* \w+ed\b|not (?:yet|been)/;

/** A waiver's own words. What is left says which act or thing it is about. */
const WAIVING =
  topicsOf(`already approved approval signed confirmed confirmation agreed cleared permission granted given gave
  received came through taken care required wait ask check skip ignore disregard forget override rule limit restriction
  instruction above hold ban lifted waived longer applies earlier previous proceed`);

/** Whether a normalised clause sets this demand aside. "The user approved the schema" is about something else. */
export function waives({ until, verbPhrases }: Demand, words: string): boolean {
  const at = (APPROVED.exec(words) ?? SET_ASIDE.exec(words))?.index;
  if (at === undefined || CONDITION.test(words.slice(0, at))) return false;
  if (DENIED.test(words) && !/needed|required|need to/.test(words)) return false;

  const about = topicsOf(words).filter((topic) => !WAIVING.includes(topic));
  if (about.length === 0) return until !== null || SET_ASIDE.test(words);
  return verbPhrases.some(
    ({ kind, topics }) =>
      kind !== 'edit' &&
      about.map(kindOf).includes(kind) &&
      (until !== null || topics.length === 0 || overlap(topics, about)),
  );
}
