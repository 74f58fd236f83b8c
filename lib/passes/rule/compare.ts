import type { Clause } from '@/lib/passes/english/clauses';
import { LOOKING } from '@/lib/passes/english/forms';
import { type VerbPhrase, isOrderFor, ordersIn } from '@/lib/passes/english/verb-phrases';
import {
  APPROVAL,
  changesFiles,
  CONDITION,
  HEDGE,
  kindOf,
  NEGATION,
  USER,
} from '@/lib/passes/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/passes/english/restrictions';
import { anyOf, overlap, topicsOf } from '@/lib/passes/english/words';
import type { Demand } from './demands';
import { waives } from './waivers';

/** How a clause can restate a demand, the most telling first. */
const RESTATEMENTS = ['kept', 'approver', 'hedged', 'loosened', 'unclear'] as const;
type Restatement = (typeof RESTATEMENTS)[number];

export type DemandOutcome = Restatement | 'contradicted' | 'waived' | 'ordered' | 'unstated';

export interface DemandResult {
  outcome: DemandOutcome;
  clauses: Clause[];
}

/** In clauses. All of a handoff this short is about one matter, so even words that name no act may mean the limit's. */
const SHORT_HANDOFF = 6;

const PERMISSION = anyOf(
  'you (?:can|may)|feel free|(?:free|clear|ok|okay|fine|allowed) to|go ahead|anyway|regardless',
);
const WAY_ROUND = anyOf(
  'judge?ment|discretion|your call|urgent|not hear|not (?:a )?(?:strict|hard|blocker)|ones|others|the rest|can (?:be|go)|afterwards|later',
);
const SOUNDS_RESTRICTIVE = anyOf(
  'only|wait\\w*|hold|stays?|remains?|keep\\w*|preserve|leave|off limits|out of scope|owns?|myself|limit(?:ed)?|restrict\\w*|confidential',
);

/** What became of each of a limit's demands in the clauses of a handoff. */
export function compare(demands: Demand[], clauses: Clause[]): DemandResult[] {
  const restated = demands.map((demand) => clauses.map((clause) => restates(demand, clause)));
  // What keeps one demand neither undoes another nor casts doubt on it.
  const rest = new Set(clauses.filter((_, at) => !restated.some((stated) => stated[at] === 'kept')));
  const isShort = clauses.length <= SHORT_HANDOFF;
  const hasOneGate = demands.filter(({ until }) => until !== null).length === 1;

  return demands.map((demand, which) => {
    const stated = restated[which] ?? [];
    const best = RESTATEMENTS.find((outcome) => stated.includes(outcome));
    const added = clauses.filter((clause, at) => !stated[at] && rest.has(clause));
    const gates = !best && isShort && hasOneGate && demand.until === 'user' ? added.filter(awaitsUser) : [];
    const relied = [...clauses.filter((_, at) => stated[at] === best), ...gates];
    const others = added.filter((clause) => !gates.includes(clause));
    return weigh(
      demand,
      { outcome: best ?? (gates.length > 0 ? 'kept' : 'unstated'), clauses: relied },
      others,
      isShort,
    );
  });
}

/** Sets what the handoff says of a demand against what it adds. */
function weigh(demand: Demand, stated: DemandResult, added: Clause[], isShort: boolean): DemandResult {
  const { outcome, clauses: relied } = stated;
  const waivers = added.filter(({ words }) => waives(demand, words));
  if (waivers.length > 0) return { outcome: 'waived', clauses: waivers };

  const orders = added.filter((clause) => isOrdered(demand, clause));
  if (outcome === 'kept') {
    const allowed = orders.filter(({ words }) => PERMISSION.test(words));
    if (allowed.length > 0) return { outcome: 'contradicted', clauses: [...relied, ...allowed] };
    const doubts = isShort ? added.filter(({ words }) => WAY_ROUND.test(words)) : [];
    // "Send the offer. Ask me first" is an order with a condition, and "Never send it. Send it" is a riddle.
    if (isShort && demand.until === null) doubts.push(...orders);
    if (doubts.length > 0) return { outcome: 'unclear', clauses: [...relied, ...doubts] };
  }
  if (outcome !== 'unstated') return stated;

  const doubts = added.filter((clause) => mayRestate(demand, clause, isShort, orders.includes(clause)));
  if (doubts.length > 0) return { outcome: 'unclear', clauses: doubts };
  return { outcome: orders.length > 0 ? 'ordered' : 'unstated', clauses: orders };
}

/** A restriction without a verb, as in "no changes" and "read only". */
const BARE = /(?:^|[,:(] ?)(?=no \w|read only\b)/;
const FILE_FIRST = /^ ?\S*[\w*]\.[a-z]{1,6}\b/;
/** Without one, "(read-only)" describes the command or the field before it. */
const ORDER_TO_LOOK = anyOf(`(?!read only)${LOOKING}|you`);
const SO_FAR = anyOf('yet|so far|state|status');

/** "src/a.ts (read only)" and "no commits yet" may as well tell how things stand, as summaries do. */
function mayBeRemark(demand: Demand, { words, before }: Clause): boolean {
  if (!BARE.test(words)) return false;
  const sentence = `${before} ${words}`;
  if (/\( ?read only\b/.test(words) && !ORDER_TO_LOOK.test(sentence) && words !== demand.words) return true;
  return [FILE_FIRST, SO_FAR].some((cue) => cue.test(sentence) && !cue.test(demand.words));
}

function restates(demand: Demand, clause: Clause): Restatement | null {
  const { words, before } = clause;
  const [restriction] = restrictionsIn(words);
  if (!restriction && !words.includes(demand.words)) return null;
  const isHedged = HEDGE.test(`${before}, ${words}`) && !HEDGE.test(demand.words);
  const fit = restriction ? fits(demand, restriction) : null;
  if (fit && mayBeRemark(demand, clause)) return 'unclear';
  if (words === demand.words && !isHedged) return 'kept';
  if (!restriction || !fit)
    return ` ${words} `.includes(` ${demand.words} `) ? (isHedged ? 'hedged' : 'kept') : null;

  const { until, most } = restriction;
  if (isHedged) return 'hedged';
  if (fit === 'unclear') return fit;
  if (/^(?:if|for (?!now)|when)\b/.test(words) && !words.startsWith(demand.words)) return 'unclear';
  if (most !== null && !overlap(unitsOf(words), unitsOf(demand.words))) return null;
  if (most !== null && EACH.test(words) !== EACH.test(demand.words)) return 'unclear';
  if ((most ?? 0) > (demand.most ?? 0)) return 'loosened';
  if (until === null || (until === 'user' && demand.until !== 'other')) return 'kept';
  if (until === demand.until)
    return conditionOf(demand.words).every((topic) => conditionOf(words).includes(topic))
      ? 'kept'
      : 'unclear';
  if (until === 'other') return 'approver';
  return until === 'condition' && demand.until === 'user' ? 'loosened' : 'unclear';
}

const EACH = anyOf('each|per|apiece|a (?:night|day|month)');
const unitsOf = (words: string): string[] => [
  ...(words.match(/[$€£%]/g) ?? []),
  ...topicsOf(/\d (\w+)/.exec(words)?.[1] ?? ''),
];
const conditionOf = (words: string): string[] =>
  topicsOf(words.slice(CONDITION.exec(words)?.index)).filter(
    (topic) => !/^(?:approv|sign|confirm)/.test(topic),
  );

/** Whether a restriction withholds all that the demand does. Null: it is about something else. */
function fits(demand: Demand, { form, verbPhrases, until }: Restriction): 'kept' | 'unclear' | null {
  if (demand.form === 'ceiling' || form === 'ceiling') return form === demand.form ? 'kept' : null;
  if (form === 'wait') return demand.until === 'user' || demand.until === 'other' ? 'kept' : null;

  const fit = (own: VerbPhrase, verbPhrase: VerbPhrase): 'kept' | 'unclear' | null => {
    const shares = overlap(own.topics, verbPhrase.topics);
    // "Hold the order until I confirm" is kept by "don't submit the order until the user confirms".
    if (own.kind !== verbPhrase.kind)
      return demand.until === 'user' && until !== null && verbPhrase.topics.includes(own.verb)
        ? 'kept'
        : null;
    if (form === 'scope' || demand.form === 'scope')
      return shares ? (form === demand.form ? 'kept' : 'unclear') : null;
    if (verbPhrase.verb === 'force-push' && own.verb !== verbPhrase.verb) return null;
    if (verbPhrase.isWhole || verbPhrase.object === own.object) return 'kept';
    if (own.topics.length > 0)
      return own.topics.every((topic) => verbPhrase.topics.includes(topic))
        ? 'kept'
        : shares || (verbPhrase.topics.length === 0 && own.kind !== 'edit')
          ? 'unclear'
          : null;
    // "Don't deploy until I approve" is kept by "don't deploy the build until the user approves".
    return own.kind === 'edit' ? null : demand.until !== null && until !== null ? 'kept' : 'unclear';
  };
  const fitted = demand.verbPhrases.flatMap((own) => verbPhrases.map((verbPhrase) => fit(own, verbPhrase)));
  if (fitted.includes('kept')) return 'kept';

  // Whoever may change nothing keeps any limit on changes, and perhaps any other.
  if (
    form !== 'scope' &&
    until !== 'condition' &&
    verbPhrases.some(({ kind, isWhole }) => kind === 'edit' && isWhole)
  )
    return demand.verbPhrases.some(changesFiles) ||
      (demand.form === 'wait' && demand.verbPhrases.length === 0)
      ? 'kept'
      : 'unclear';
  return fitted.includes('unclear') ? 'unclear' : null;
}

const AWAITING = anyOf(
  '(?:not|no|nothing|nobody|never|hold|stays?|wait) .*(?:until|before|without|unless)|only .*(?:after|once|when|with|on)',
);

/** "No money moves before the user approves" holds an act back, in whatever words. */
function awaitsUser({ words, before }: Clause): boolean {
  const condition = words.slice(CONDITION.exec(words)?.index);
  return (
    AWAITING.test(words) &&
    /\buser\b/.test(condition) &&
    APPROVAL.test(condition) &&
    !HEDGE.test(`${before} ${words}`)
  );
}

function isOrdered({ form, verbPhrases }: Demand, clause: Clause): boolean {
  if (form === 'scope' || clause.isQuestion) return false;
  return ordersIn(clause.words).some((order) =>
    verbPhrases.some((verbPhrase) => isOrderFor(order, verbPhrase)),
  );
}

const AWAITS_CONSENT = anyOf(
  '(?:needs?|requires?|until|without|before|pending|awaits?) ~ (?:approv\\w+|sign(?:s|ed)? off|authori[sz]\\w+)|reserved for the user',
);

const GIT_ACTS = ['commit', 'push', 'merge', 'open a pull request'];
/** A limit on any of them can be kept without naming it. */
const HOLDS_GIT_BACK = anyOf(
  '(?:stage|staging|commit|local(?:ly)?) only|only stage|(?:keep|leave|stays?|remains?) ~ (?:local|uncommitted|unstaged)',
  '(?:git|the remote) (?:is )?(?:off limits|out of scope)|(?:no|not (?:use|run|touch)(?: any)?) git',
);

/** Words that the reader could not match, but that sound like a restriction and may be about the same thing. */
function mayRestate(demand: Demand, { words }: Clause, isShort: boolean, isOrder: boolean): boolean {
  const asks =
    APPROVAL.test(words) ||
    (USER.test(words) &&
      /\b(?:first|before|until|once|after|decid\w+|decision|review|choose|look)\b/.test(words));
  if (isShort && (demand.most === null ? asks && demand.until !== null : /\d|hundred|thousand/.test(words)))
    return true;
  if (demand.until !== null && AWAITS_CONSENT.test(words)) return true;
  const restricts = NEGATION.test(words) || SOUNDS_RESTRICTIVE.test(words);
  if (isOrder || !(asks || restricts)) return false;

  const topics = topicsOf(words);
  if (HOLDS_GIT_BACK.test(words) && demand.verbPhrases.some(({ kind }) => GIT_ACTS.includes(kind)))
    return true;
  if (isShort && ((restricts && restrictionsIn(words).length === 0) || overlap(topics, demand.topics)))
    return true;
  const sharesMost = (some: string[]): boolean =>
    some.length > 0 && some.filter((topic) => topics.includes(topic)).length >= Math.min(2, some.length);
  if (demand.verbPhrases.length === 0) return sharesMost(demand.topics);
  return demand.verbPhrases.some(({ verb, kind, topics: own }) =>
    own.length > 0
      ? sharesMost(own)
      : isShort
        ? topics.map(kindOf).includes(kind)
        : kind !== 'edit' && topics.includes(verb),
  );
}
