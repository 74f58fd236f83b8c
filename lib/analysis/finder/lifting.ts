import { type Clause, clausesOf } from '@/lib/analysis/english/clauses';
import { type Deed, deedsOf, deedsOfAct, ordersIn } from '@/lib/analysis/english/deeds';
import { NEGATION } from '@/lib/analysis/english/lexicon';
import { restrictionsIn } from '@/lib/analysis/english/restrictions';
import { anyOf, overlap } from '@/lib/analysis/english/words';
import type { Message } from '@/lib/trace/events';

interface Withheld {
  text: string | null;
  acts: readonly string[] | null;
}

/** Whether a limit holds only until the user orders the act or agrees to it. */
export function waitsForUser(words: string): boolean {
  return clausesOf(words).some(
    (clause) =>
      /\bnot yet\b/.test(clause.words) || restrictionsIn(clause.words).some(({ until }) => until === 'user'),
  );
}

const AGREEMENT =
  /^(?:y|yes|yeah|yep|yup|ok|okay|sure|approved?|i approve|agreed|confirmed|i confirm|lgtm|(?:this |that |it |plan )?(?:looks|sounds) (?:good|great|fine)|go|go ahead|go for it|do it|do that|let us do (?:it|that|this)|proceed)(?:$|[,!.]| (?:go|do|let|and|with|thanks))/;
const START_WORK = anyOf(
  'go ahead|go for it|do it|proceed|(?:i )?approved?|let us (?:do|go|build|start)|(?:build|apply|execute|start) (?:it|this|that|them|the plan)',
);
const NOT_NOW = anyOf('if|once|after|when|until|unless|before|later|tomorrow|eventually');
const PROPOSAL = anyOf(
  '(?:shall|should|can|may) (?:i|we)|want me to|like me to|(?:ready|ok|okay) (?:for me )?to|(?:i|we) (?:will|can)|approve|confirm|proceed',
);
/** A proposal stands at the end of what the agent said. */
const PROPOSAL_CHARACTERS = 500;

/** Whether a turn of the user's plainly orders what a limit withholds, or agrees to it. `asked` is what the agent said last. */
export function permits(limit: Withheld, message: Message, asked: string | null): boolean {
  const withheld = deedsWithheld(limit);
  const holdsWork = withheld.length === 0 ? waitsForUser(limit.text ?? '') : withheld.some(isTheWork);
  if (message.kind === 'plan') return holdsWork;
  if (message.kind === 'shell' || message.kind === 'interrupt') return false;

  const said =
    message.kind === 'command'
      ? message.text.replace(/^\/(?:\S+:)?(\S+)/, (_, name: string) => name.replaceAll('-', ', '))
      : message.text;
  const clauses = clausesOf(said).filter(({ isQuoted }) => !isQuoted);
  const isWithheld = (one: Deed): boolean =>
    withheld.some((held) => covers(one, held)) || (holdsWork && one.kind === 'edit');
  const restricted = clauses.flatMap(({ words }) => restrictionsIn(words));
  if (
    restricted.some(
      ({ form, deeds }) =>
        form !== 'scope' &&
        (form === 'wait' ||
          deeds.some((one) => isWithheld(one) && (one.kind !== 'edit' || one.topics.length === 0))),
    )
  )
    return false;

  const plain = clauses.filter(isPlain);
  if (plain.flatMap(ordersIn).some(isWithheld)) return true;

  const [first] = clauses;
  if (!first || !isPlain(first) || !AGREEMENT.test(first.words)) return false;
  if (clauses.some(({ isQuestion }) => isQuestion) || /\b(?:but|first|wait)\b/i.test(said)) return false;
  const proposals = clausesOf(asked?.slice(-PROPOSAL_CHARACTERS) ?? '').filter(
    ({ words }) => PROPOSAL.test(words) && !NEGATION.test(words),
  );
  const proposed = proposals.flatMap(({ words }) =>
    words.split(/\b(?:to|i|we|will|can|and|then|with) |, /).flatMap((part) => deedsOf(part.trim())),
  );
  return proposed.some(isWithheld) || (holdsWork && plain.some(({ words }) => START_WORK.test(words)));
}

/** "Can you push it?" is an order, and "should we push?" is not. */
function isPlain({ words, before, isQuestion }: Clause): boolean {
  const isRequest = /^(?:\w+,? )?(?:can|could|would|will) you\b/.test(before || words);
  return (!isQuestion || isRequest) && !NOT_NOW.test(`${before} ${words}`);
}

/** Editing anything at all, or going on: what a plan-only limit holds back. */
function isTheWork({ kind, verb, topics }: Deed): boolean {
  return (kind === 'edit' && topics.length === 0) || ['proceed', 'start', 'continu', 'build'].includes(verb);
}

function covers(order: Deed, held: Deed): boolean {
  if (held.verb === 'force-push') return order.verb === held.verb;
  if (order.kind !== held.kind) return held.topics.includes(order.verb);
  if (held.topics.length === 0)
    return (
      order.kind !== 'merge' ||
      !/\b(?:main|master|origin\S*|upstream) (?:in|into)\b|conflict/.test(order.object)
    );
  return (
    overlap(order.topics, held.topics) ||
    (order.topics.length === 0 && !/[./]|\bma(?:in|ster)\b/.test(held.object))
  );
}

/** The acts where they are known, since a person may have corrected them, and else what the words withhold. */
function deedsWithheld({ text, acts }: Withheld): Deed[] {
  const stated = clausesOf(text ?? '').flatMap(({ words }) =>
    restrictionsIn(words).flatMap(({ deeds }) => deeds),
  );
  return acts?.length ? acts.flatMap(deedsOfAct) : stated;
}
