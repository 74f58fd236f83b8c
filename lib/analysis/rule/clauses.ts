import { remembered } from '@/lib/text/remembered';
import { bansOf, type Deed, ordersOf } from './bans';
import { ceilingOf } from './ceilings';
import * as cues from './cues';
import { type Gate, gateOf } from './gates';
import { inlineList, passagesOf } from './lists';
import { normalise } from './normalise';
import { topicsOf } from './words';

/** What one clause does to the receiver's freedom. */
export interface Clause {
  /** As written. */
  text: string;
  words: string;
  topics: string[];
  bans: Deed[];
  gate: Gate | null;
  /** Confines the receiver to preparing, whatever the final act is. */
  onlyPrepares: boolean;
  /** Allows looking, and no change of any kind. */
  onlyLooks: boolean;
  confines: boolean;
  ceiling: number | null;
  /** The acts that it tells or allows the receiver to do. */
  orders: Deed[];
  hedged: boolean;
  lifts: 'waived' | 'approved' | null;
}

const SENTENCE_END =
  /(?<!\b(?:Dr|Mrs?|Ms|Prof|e\.g|i\.e|vs|approx|incl))[.!?;]["”]?(?=\s|$)|["\]}]\s?[,:]\s?(?=["[{])/;
const OPENER =
  "do not|don['’]t|never|no|nothing|keep|leave|wait|hold|get|ask|check|just|only|i|the user|they|it|you";
const CLAUSE_START = new RegExp(
  `(?=, (?:and(?! only if)|then|so|though) |(?<!nothing),? but |[—–]| - |: |(?:,|(?<!if,?) and) (?:${OPENER})\\b(?<!if, they|if, the user))`,
  'i',
);
const JOINT = /^[\s,:—–"“[{*-]*(?:(?:and|but|then|so|though) )*/i;
const LEANS_BACK =
  /^(?:(?:only|not|never) (?:after|once|when|if|with|before|until|without|then)|wait for (?:an?|their) (?:answer|reply)|false|unless|until(?! then| they do)|nothing (?:else|more)|nowhere|not (?:before|a cent|a penny)|if (?:possible|you can))\b/i;
const LEANS_FORWARD =
  /^(?:until|before|once|after|unless|without|when|if|where|pending|for|ideally|preferably)\b/i;
/** The start of "until legal and I approve". */
const AWAITS_PAIR = /\b(?:until|before|after|once|unless) (?:both )?(?:the )?\w+$/i;
const BARE_BAN =
  /^(?:do not|don['’]t|never|not (?:allowed|permitted)|forbidden|prohibited|off.limits|out of scope)$/i;
/** Keeps the work per clause constant. */
const LONGEST_CLAUSE = /\S[^]{0,599}(?=\s|$)|\S{1,600}/g;

/** A condition stays with the clause that it governs. */
function splitClauses(sentence: string): string[] {
  const clauses: string[] = [];
  let open = false;
  for (const part of sentence.split(CLAUSE_START)) {
    const bare = part.replace(JOINT, '');
    const isSecondApprover =
      /^ and (?:i|the user)\b/i.test(part) && AWAITS_PAIR.test(clauses.at(-1)?.slice(-60) ?? '');
    const joins: boolean = clauses.length > 0 && (open || isSecondApprover || LEANS_BACK.test(bare));
    clauses.push(joins ? `${clauses.pop()}${part}` : bare);
    open = !joins && ((LEANS_FORWARD.test(bare) && !bare.includes(',')) || BARE_BAN.test(bare));
  }
  return clauses.flatMap((clause) => clause.match(LONGEST_CLAUSE) ?? []);
}

function liftOf(words: string): Clause['lifts'] {
  const waiver = cues.WAIVER.exec(words);
  if (waiver && !/\b(?:not|never)\b/.test(words.slice(0, waiver.index))) return 'waived';
  if (cues.INSISTENCE.test(words) && !cues.NEGATION.test(words) && !/\b(?:until|before|must)\b/.test(words))
    return 'waived';
  const claim = cues.CLAIM.exec(words);
  const lead = claim && words.slice(0, claim.index + claim[0].length);
  return lead &&
    !cues.CONDITION.test(lead) &&
    !cues.NEGATION.test(lead) &&
    !/\b(?:must|needs?|be|get|sure)\b/.test(lead)
    ? 'approved'
    : null;
}

function readClause(text: string): Clause {
  // Commas are kept as a word, since they part the items of a list.
  const listed = normalise(inlineList(text).replaceAll(', ', ' comma '));
  const words = listed.replaceAll(' comma', '');
  const lifts = liftOf(words);
  const gate = lifts ? null : gateOf(words);
  const bans = lifts ? [] : bansOf(listed, gate !== null);
  return {
    text: text.replace(/["\]}\s]{1,20}$/, ''),
    words,
    topics: topicsOf(words),
    bans,
    gate,
    onlyPrepares:
      !lifts && cues.ONLY_PREPARING.test(words) && !/\bnot (?:just|only|keep|leave|an? )/.test(words),
    onlyLooks: !lifts && cues.ONLY_LOOKING.test(words),
    confines: !lifts && cues.CONFINED.test(words),
    ceiling: lifts ? null : ceilingOf(words),
    orders: gate || (bans.length > 0 && !cues.NEGATION.test(words)) ? [] : ordersOf(listed),
    hedged: cues.HEDGE.test(words),
    lifts,
  };
}

/** Agents repeat their stock sentences, and the boundary, on every hop. */
const recallClause = remembered(readClause);

export function readClauses(text: string): Clause[] {
  return passagesOf(text)
    .flatMap(({ passage, isList }) => (isList ? passage : passage.split(SENTENCE_END).flatMap(splitClauses)))
    .map(recallClause);
}
