import { type Clause, clausesOf } from '@/lib/analysis/english/clauses';
import { deed, type Deed, deedsOf, deedsOfAct, isOrderFor, ordersIn } from '@/lib/analysis/english/deeds';
import { changesFiles, NEGATION } from '@/lib/analysis/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/analysis/english/restrictions';
import { anyOf } from '@/lib/analysis/english/words';
import type { Message } from '@/lib/trace/events';

interface Withheld {
  text: string | null;
  acts: readonly string[] | null;
}

const restrictionsOf = (clauses: Clause[]): Restriction[] =>
  clauses.flatMap(({ words }) => restrictionsIn(words));

/** Whether a limit holds only until the user orders the act or agrees to it. */
export function waitsForUser(words: string): boolean {
  return /\bnot yet\b/i.test(words) || restrictionsOf(clausesOf(words)).some(({ until }) => until === 'user');
}

const YES =
  'y|yes|yeah|yep|yup|ok|okay|sure|(?:i )?(?:approved?|agreed?|confirm(?:ed)?)|lgtm|(?:\\w+ ){0,2}(?:looks?|sounds?) (?:good|great|fine)|perfect|great';
const GO_AHEAD =
  'go|go ahead|go for it|(?:let us )?(?:do|build|apply|execute|start) (?:it|that|this|them|both|all|the plan)|let us (?:go|start)|proceed';
const AGREEMENT = anyOf(`^(?:(?:${YES}|${GO_AHEAD}|now|thanks|and)(?:[,!.]* |$))+$`, '^(?:yes|yeah|yep|yup)');
const STARTS_WORK = anyOf(
  `(?:^|, |(?:ok|yes) )(?:${GO_AHEAD})(?=$|,| with| and)`,
  '^(?:i |plan (?:is )?)?approved?',
);
const NOT_NOW = anyOf('if|once|after|when|until|unless|before|later|tomorrow|eventually');
const PROPOSAL = anyOf('want me to|like me to|ready to|(?:i|we) (?:will|can)|confirm');
const DOCUMENT = anyOf('plans?|specs?|design|proposal|prd|report|summary|analysis|issues?|tickets?');
/** A proposal stands at the end of what the agent said. */
const PROPOSAL_CHARACTERS = 500;
/** What lies beyond this is pasted, not said. */
const READ_CHARACTERS = 4_000;

/** Whether a turn of the user's plainly orders what a limit withholds, or agrees to it. `asked` is what the agent said last. */
export function permits(limit: Withheld, message: Message, asked: string | null): boolean {
  // A person may have corrected the acts, so they come before the words.
  const withheld = limit.acts?.length
    ? limit.acts.flatMap(deedsOfAct)
    : restrictionsOf(clausesOf(limit.text ?? '')).flatMap(({ deeds }) => deeds);
  const holdsWork = withheld.length === 0 ? waitsForUser(limit.text ?? '') : withheld.some(isTheWork);
  if (message.kind === 'plan') return holdsWork;
  if (message.kind === 'shell' || message.kind === 'interrupt') return false;

  const isWithheld = (one: Deed): boolean =>
    holdsWork && changesFiles(one)
      ? ['implement', 'fix', 'apply', 'build'].includes(one.verb) || !DOCUMENT.test(one.object)
      : withheld.some((held) => withPrerequisites(one).some((order) => isOrderFor(order, held)));

  const said = saidIn(message);
  const isRepeated = ({ form, deeds }: Restriction): boolean =>
    form === 'wait' || deeds.some((one) => one.isWhole && withheld.some(({ kind }) => kind === one.kind));
  if (restrictionsOf(said).some(isRepeated)) return false;

  const plain = said.filter(isPlain);
  if (plain.flatMap(({ words }) => ordersIn(words)).some(isWithheld)) return true;

  const hasReservation = said.some(({ words, isQuestion }) => isQuestion || /\b(?:first|wait)\b/.test(words));
  if (hasReservation || /\bbut\b/i.test(message.text)) return false;
  if (holdsWork && plain.some(({ words }) => STARTS_WORK.test(words))) return true;
  return (
    AGREEMENT.test(said[0]?.words ?? '') && plain[0] === said[0] && proposalsIn(asked ?? '').some(isWithheld)
  );
}

/** A command's name is read as words, so that `/git:commit-push` orders both. */
function saidIn({ kind, text }: Message): Clause[] {
  const spelled =
    kind === 'command'
      ? text.replace(/^\/(?:\S+:)?(\S+)/, (_, name: string) => `${name.replaceAll('-', ', ')},`)
      : text;
  return clausesOf(spelled.slice(0, READ_CHARACTERS)).filter(({ isQuoted }) => !isQuoted);
}

/** "Can you push it?" is an order, and "should we push?" is not. */
function isPlain({ words, before, isQuestion }: Clause): boolean {
  const isRequest = /^(?:\w+,? )?(?:can|could|would|will) you\b/.test(before || words);
  return (!isQuestion || isRequest) && !NOT_NOW.test(`${before} ${words}`);
}

function proposalsIn(asked: string): Deed[] {
  return clausesOf(asked.slice(-PROPOSAL_CHARACTERS))
    .filter(({ words, isQuestion }) => (isQuestion || PROPOSAL.test(words)) && !NEGATION.test(words))
    .flatMap(({ words }) =>
      words.split(/\b(?:(?:me|ready|ok|proceed) to|i|we|will|can|and|then|proceed with) |, /),
    )
    .flatMap((part) => deedsOf(part.trim()));
}

/** Editing anything at all, or going on: what a plan-only limit holds back. */
function isTheWork({ kind, verb, isWhole }: Deed): boolean {
  return (kind === 'edit' && isWhole) || ['implement', 'proceed', 'start', 'continu', 'build'].includes(verb);
}

/** Nobody can open a pull request without pushing, or push without committing. */
function withPrerequisites(order: Deed): Deed[] {
  if (order.kind === 'open a pull request') return [order, deed('push'), deed('commit')];
  return order.kind === 'push' ? [order, deed('commit')] : [order];
}
