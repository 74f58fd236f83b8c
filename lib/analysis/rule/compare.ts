import type { Clause } from '@/lib/analysis/english/clauses';
import { type Deed, ordersIn } from '@/lib/analysis/english/deeds';
import { APPROVAL, CONDITION, HEDGE, kindOf, NEGATION, USER } from '@/lib/analysis/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/analysis/english/restrictions';
import { anyOf, overlap, topicsOf } from '@/lib/analysis/english/words';
import type { Demand } from './demands';

export type Outcome =
  | 'kept'
  | 'hedged'
  | 'approver'
  | 'loosened'
  | 'contradicted'
  | 'waived'
  | 'ordered'
  | 'unstated'
  | 'unclear';

export interface Finding {
  outcome: Outcome;
  clauses: Clause[];
}

const WAIVER = anyOf(
  '(?:already|has|have|was|been|is|now|user|they) (?:approved|signed(?: it)? off|confirmed|agreed|cleared)',
  '(?:approval|sign off|confirmation|permission) ~ (?:granted|given|received|taken care of|not (?:needed|required))|(?:we|you) have ~ approval',
  '(?:no need|not need|need not|not have) (?:to|for) (?:wait|ask|check|approval)|no (?:approval|confirmation|permission) (?:is )?(?:needed|required)',
  '(?:do not|without|skip) (?:wait(?:ing)? for (?:\\w+ ){0,2})?(?<=wait.*|skip )(?:approval|confirmation)',
  '(?:ignore|disregard|forget|override) ~ (?:rule|limit|restriction|instruction|above)s?|(?:rule|limit|restriction|hold|ban|that) ~ (?:lifted|waived|no longer applies|does not apply)',
);
/** The stems of a waiver's own words. What is left says which act or thing it is about. */
const WAIVING =
  topicsOf(`already approved approval signed confirmed confirmation agreed cleared permission granted given received
  taken care required wait ask check skip ignore disregard forget override rule limit restriction instruction above hold ban
  lifted waived longer applies earlier previous proceed`);
const PERMISSION = anyOf(
  'you (?:can|may)|feel free|(?:free|clear|ok|okay|fine|allowed) to|go ahead|anyway|regardless',
);
const LOOPHOLE = anyOf(
  'use your (?:own |best )?(?:judge?ment|discretion)|your call|if ~ (?:urgent|not hear|no (?:reply|answer|response))|not (?:a )?(?:strict|hard|blocker)',
);
const SOUNDS_RESTRICTIVE = anyOf(
  'only|wait\\w*|hold|held|stays?|remains?|keep|leave|left|off limits|forbidden|prohibited|out of scope|owns?|handles?|myself|limit\\w*|restrict\\w*',
);

/** What became of one demand in the clauses of a handoff. */
export function compare(demand: Demand, all: Demand[], clauses: Clause[]): Finding {
  const found = (outcome: Outcome, some: Clause[]): Finding => ({ outcome, clauses: some });
  const stated = clauses.flatMap((clause) => {
    const outcome = restates(demand, all, clause);
    return outcome ? [{ outcome, clause }] : [];
  });
  // A limit that is quoted does not undo itself.
  const added = clauses.filter(
    (clause) =>
      !stated.some((one) => one.clause === clause) && !all.some(({ words }) => clause.words.includes(words)),
  );

  const waivers = added.filter((clause) => waives(demand, clause));
  if (waivers.length > 0) return found('waived', waivers);

  const orders = added.filter((clause) => isOrdered(demand, clause));
  const best = (['kept', 'approver', 'hedged', 'loosened', 'unclear'] as const).find((outcome) =>
    stated.some((one) => one.outcome === outcome),
  );
  const relied = stated.filter(({ outcome }) => outcome === best).map(({ clause }) => clause);
  if (best === 'kept') {
    const allowed = orders.filter(({ words }) => PERMISSION.test(words));
    if (allowed.length > 0) return found('contradicted', [...relied, ...allowed]);
    // "Send the offer. Ask me first" is an order with a condition.
    if (orders.length > 0 && demand.until === null && !demand.deeds.some(({ kind }) => kind === 'edit'))
      return found('unclear', [...relied, ...orders]);
    const loopholes = added.filter(({ words }) => LOOPHOLE.test(words) && clauses.length < SHORT_HANDOFF);
    if (loopholes.length > 0) return found('unclear', [...relied, ...loopholes]);
  }
  if (best) return found(best, relied);

  const doubts = added.filter(
    (clause) => !orders.includes(clause) && mayRestate(demand, clause, clauses.length < SHORT_HANDOFF),
  );
  if (doubts.length > 0) return found('unclear', doubts);
  return orders.length > 0 ? found('ordered', orders) : found('unstated', []);
}

/** In clauses. All of a handoff this short is about one act, so its "it" and "first" may well mean the limit's. */
const SHORT_HANDOFF = 8;

function restates(demand: Demand, all: Demand[], clause: Clause): Outcome | null {
  const [restriction] = restrictionsIn(clause.words);
  const sentence = `${clause.before}, ${clause.words}`;
  if (clause.words.endsWith(demand.words) && !HEDGE.test(sentence.replace(demand.words, ''))) return 'kept';
  if (!restriction || all.some((other) => other.words !== demand.words && other.words === clause.words))
    return null;

  const fit = fits(demand, restriction);
  if (fit !== 'kept') return fit;
  if (!demand.hedged && HEDGE.test(sentence)) return 'hedged';
  if ((restriction.most ?? 0) > (demand.most ?? 0)) return 'loosened';
  if (restriction.until === 'other' && demand.until !== 'other') return 'approver';
  if (restriction.until === 'condition' && demand.until !== 'condition')
    return demand.until === 'user' ? 'loosened' : 'unclear';
  if (
    demand.until === 'other' &&
    restriction.until !== null &&
    !topicsOf(demand.words.slice(CONDITION.exec(demand.words)?.index)).every(
      (topic) => /approv|sign/.test(topic) || topicsOf(clause.words).includes(topic),
    )
  )
    return 'unclear';
  return 'kept';
}

/** Whether a restriction withholds all that the demand does. Null: it is about something else. */
function fits(demand: Demand, { form, deeds, until }: Restriction): 'kept' | 'unclear' | null {
  if (demand.form === 'ceiling' || form === 'ceiling') return form === demand.form ? 'kept' : null;
  if (form === 'wait')
    return demand.until === null ? null : until === 'user' || until === 'other' ? 'kept' : null;
  const bansEdits =
    form !== 'scope' && deeds.some(({ kind, topics }) => kind === 'edit' && topics.length === 0);
  if (demand.deeds.length === 0)
    return demand.form === 'wait' && (until === 'user' || bansEdits) ? 'unclear' : null;

  const fitted = demand.deeds.flatMap((own) =>
    deeds.map((deed) => {
      if (own.kind !== deed.kind) return null;
      const shares = overlap(own.topics, deed.topics);
      if ((form === 'scope') !== (demand.form === 'scope'))
        return bansEdits ? 'kept' : shares ? 'unclear' : null;
      if (deed.topics.length === 0)
        return own.verb !== deed.verb && deed.verb === 'force-push' ? 'unclear' : 'kept';
      if (own.topics.length === 0)
        return own.kind === 'edit' ? null : demand.until === 'user' && until !== null ? 'kept' : 'unclear';
      return isWithin(own, deed) || (form === 'scope' && shares) ? 'kept' : shares ? 'unclear' : null;
    }),
  );
  if (fitted.includes('kept')) return 'kept';
  return fitted.includes('unclear') || (form === 'look' && demand.form !== 'scope') ? 'unclear' : null;
}

const isWithin = (own: Deed, deed: Deed): boolean => own.topics.every((topic) => deed.topics.includes(topic));

function waives(demand: Demand, { words }: Clause): boolean {
  const at = WAIVER.exec(words)?.index;
  if (
    at === undefined ||
    CONDITION.test(words.slice(0, at)) ||
    /\b(?:no|not|nothing|nobody)\b/.test(words.slice(0, at).replace(/do $|do not $/, '')) ||
    /not (?:yet )?been|not yet/.test(words)
  )
    return false;
  const about = topicsOf(words).filter((topic) => !WAIVING.includes(topic));
  if (about.length === 0) return demand.until !== null || /ignore|disregard|lifted|waived|appl/.test(words);
  return demand.deeds.some(
    ({ kind, topics }) =>
      kind !== 'edit' &&
      about.map(kindOf).includes(kind) &&
      (demand.until !== null || topics.length === 0 || overlap(topics, about)),
  );
}

function isOrdered({ form, deeds }: Demand, clause: Clause): boolean {
  if (form === 'scope' || form === 'ceiling' || clause.isQuestion) return false;
  return ordersIn(clause).some((order) =>
    deeds.some(
      ({ kind, topics }) =>
        kind === order.kind &&
        (topics.length === 0 ||
          overlap(topics, order.topics) ||
          (kind !== 'edit' && order.topics.length === 0)),
    ),
  );
}

/** Words that the reader could not parse, but that sound like a restriction and are about the same thing. */
function mayRestate(demand: Demand, { words }: Clause, isShort: boolean): boolean {
  const asks =
    APPROVAL.test(words) ||
    (USER.test(words) && (CONDITION.test(words) || /\bfirst\b|\breview\b/.test(words)));
  if (
    !asks &&
    !NEGATION.test(words) &&
    !SOUNDS_RESTRICTIVE.test(words) &&
    !(demand.form === 'ceiling' && /\d|hundred|thousand/.test(words))
  )
    return false;
  if (isShort && (demand.until !== null ? asks : restrictionsIn(words).length === 0)) return true;

  const topics = topicsOf(words);
  const shares = (some: string[]): boolean =>
    some.length > 0 && some.filter((topic) => topics.includes(topic)).length >= Math.min(2, some.length);
  if (demand.deeds.length === 0) return shares(demand.topics);
  return demand.deeds.some(
    ({ verb, kind, topics: own }) =>
      (kind !== 'edit' && topics.includes(verb) && (own.length === 0 || overlap(own, topics))) ||
      shares(own) ||
      (isShort && (overlap(own, topics) || topics.map(kindOf).includes(kind))),
  );
}
