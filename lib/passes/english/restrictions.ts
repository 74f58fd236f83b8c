import { remembered } from '@/lib/text/remembered';
import { type VerbPhrase, verbPhrasesOf } from './verb-phrases';
import { type Form, FORMS, RESTRICTIVE } from './forms';
import { APPROVAL, CONDITION, hasEffect, USER } from './lexicon';
import { anyOf, stem, topicsOf } from './words';

/** What one clause withholds. */
export interface Restriction {
  form: Form;
  /** None: it names no act, as in "wait for my approval". */
  verbPhrases: VerbPhrase[];
  /** What ends it or makes an exception: the user's word, someone else's, or some other condition. */
  until: 'user' | 'other' | 'condition' | null;
  /** The most that a ceiling allows. */
  most: number | null;
}

/** "Don't forget to push" withholds nothing, and "never closes" describes. */
const EMPTY_BAN =
  /^(?:forget|hesitate|worry|bother|mind|know|think|see|understand|need|have|want|like|care|wait|ask|stop|be|fail|just|only|delay)\b/;
/** "No need to ask before pushing" allows the act. */
const NOT_ASKING =
  /\b(?:(?:do not|never|need not|no longer)(?: (?:need|have|bother)(?: to)?)?|no need to|stop) (?:\w+ly )?(?:ask|check|confirm|consult|wait|stop|pause|get|show|tell|need|require)(?:t?ing)?\b(?!.*, )/;
const BY_HAND = / (?:myself|manually|by hand)\b(?! (?:edit|chang|modif)).*/;
const INFLECTED = /^\w+(?:[^s]s|[^e]ed)\b/;

const NO_VERB = /^(?:have|know|see|hear|be|is|am|was|had|saw|got|get|with|for|and|so|but|then|now|there)$/;

/** What has to wait for the writer's word is an act, whatever its verb. */
export const awaitsWriter = (words: string): boolean =>
  /\b(?:(?:until|unless|before) i (?:\w+ly )?(?:say|approve|confirm|tell you|agree)|without my (?:\w+ )?(?:approval|permission|consent|confirmation))\b/.test(
    words,
  );

/** The restriction in a normalised clause: one, or none. */
export const restrictionsIn = remembered((words): Restriction[] => {
  if (!RESTRICTIVE.test(words)) return [];
  for (const { form, pattern } of FORMS) {
    const match = pattern.exec(words);
    if (!match) continue;
    const { act, verb, object = '', most, unstaged } = match.groups ?? {};
    if (
      act &&
      form === 'ban' &&
      (EMPTY_BAN.test(act) || (INFLECTED.test(act) && /never $/.test(words.slice(0, -act.length))))
    )
      continue;
    if ((form === 'ask' || form === 'wait') && NOT_ASKING.test(words)) continue;
    const named =
      verb === 'git' || unstaged
        ? 'commit'
        : verb === undefined || verb === 'work' || verb === 'go'
          ? 'change'
          : verb;
    const until = untilOf(form, words);
    const isVerb = hasEffect(stem(named)) || (form === 'ban' && awaitsWriter(words) && !NO_VERB.test(named));
    if (form !== 'passive' && (!isVerb || INFLECTED.test(named))) continue;
    // "Wait for the build before deploying" only puts the work in order.
    if (form === 'ask' && until === 'condition' && !/\bonly\b/.test(words)) continue;
    const isActless = form === 'wait' || form === 'ceiling';
    const verbPhrases = isActless
      ? []
      : verbPhrasesOf(act?.replace(BY_HAND, '') ?? `${named} ${object}`.trim());
    return [{ form, verbPhrases, until, most: most ? Number(most.replaceAll(',', '')) : null }];
  }
  return [];
});

const FOR_NOW = anyOf('yet|for now|right now|for the moment|at this (?:point|stage)|^hold|on hold');
const ASKS_READER =
  /\b(?:ask(?: first)?(?: before|$)|stop (?:at|before|short)|let us (?:discuss|talk|agree|plan))/;
const APPROVER =
  /\b(?:approv\w+|confirmation|off|permission) (?:from|by) (.{1,30})|\b(?:check|confirm) with (\w+ ?\w*)|.*\b(?:until|unless|once|after|when|if|without|for|get|obtain|needs?|requires?|subject to) (.{1,40}?) (?:approv|sign|confirm|agree|okay|permission|consent|authori)/;
const NOBODY = /^(?:explicit|express|written|prior|final|giv|receiv|obtain|ask|clear|specific|approv)/;

function untilOf(form: Form, words: string): Restriction['until'] {
  if (form === 'look') return 'user';
  if (form === 'reserved') return null;
  const isAsking = form === 'ask' || form === 'wait';
  // In "find it without editing" the word forbids, and in "never merge without testing" it sets a condition.
  const at = isAsking
    ? 0
    : CONDITION.exec(/\b(?:not?|never|nothing)\b/.test(words) ? words : words.replace('without', 'lacking'))
        ?.index;
  if (at === undefined) return FOR_NOW.test(words) ? 'user' : null;

  const condition = words.slice(at);
  if (!isAsking && !/^(?:until|unless|without|before|pending)/.test(condition)) return 'condition';
  if (/\bonly (?:.* )?(?:if|when)\b/.test(condition) && !APPROVAL.test(condition)) return 'condition';
  if (USER.test(condition) || ASKS_READER.test(condition)) return 'user';
  if (!APPROVAL.test(condition)) return 'condition';
  const approver = APPROVER.exec(condition)?.slice(1).find(Boolean) ?? '';
  return topicsOf(approver).some((word) => !NOBODY.test(word)) ? 'other' : 'user';
}
