import { type Clause, clausesOf } from '@/lib/passes/english/clauses';
import { deed, type Deed, deedsOf, deedsOfAct, isOrderFor, ordersIn } from '@/lib/passes/english/deeds';
import { changesFiles, NEGATION } from '@/lib/passes/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/passes/english/restrictions';
import { anyOf, stem } from '@/lib/passes/english/words';
import type { Message } from '@/lib/model/events';

interface LimitInWords {
  text: string | null;
  acts: readonly string[] | null;
}

/** A scope withholds no act as such, so no order lifts it. */
const restrictionsOf = (clauses: Clause[]): Restriction[] =>
  clauses.flatMap(({ words }) => restrictionsIn(words)).filter(({ form }) => form !== 'scope');

/** Whether a limit holds only until the user orders the act or agrees to it. Nobody means "no changes" for ever. */
export function waitsForUser(words: string): boolean {
  const waits = ({ until, deeds }: Restriction): boolean =>
    until === 'user' || (until === null && deeds.some(isTheWork) && !/\bnever\b/i.test(words));
  return /\bnot yet\b/i.test(words) || restrictionsOf(clausesOf(words)).some(waits);
}

/** Whether the user says that they have done what they kept for themselves: "I will merge", and later "merged". */
export function reportsDone(words: string, { text }: Message): boolean {
  if (/\b(?:always|every|all|never)\b/i.test(words)) return false;
  const kept = restrictionsOf(clausesOf(words)).flatMap(({ form, deeds }) =>
    form === 'reserved' ? deeds : [],
  );
  return (
    kept.length > 0 &&
    clausesOf(text.slice(0, READ_CHARACTERS)).some((clause) => {
      const [, verb = ''] = DONE.exec(clause.words) ?? [];
      return !clause.isQuoted && isPlain(clause) && kept.some((one) => one.verb === stem(verb));
    })
  );
}

const DONE =
  /(?:^|, )(?:(?:ok|done|yes|i|have|just|already|now|the|pr|#?\d+|it|is|was|has|been) )*(\w+ed)\b(?! (?:yet|by|wrong))/;

/** What lies beyond this is pasted, not said. */
const READ_CHARACTERS = 4_000;

/** Whether a turn of the user's plainly orders what a limit withholds, or agrees to it. `asked` is what the agent said last. */
export function permits(limit: LimitInWords, { kind, text }: Message, asked: string | null): boolean {
  const withheld = withheldBy(limit);
  const said = text.slice(0, READ_CHARACTERS);
  switch (kind) {
    case 'shell':
    case 'interrupt':
      return false;
    case 'plan':
      return withheld.isWork || /\bapprov\w+ (?:of )?(?:the|your|a) plan\b/i.test(limit.text ?? '');
    case 'command':
      // Its name is read as words, so that `/git:commit-push` orders both.
      return wordsPermit(
        withheld,
        said.replace(/^\/(?:\S+:)?(\S+)/, (_, name: string) => name.replaceAll('-', ', ')),
        asked,
      );
    case 'choice':
      return choicePermits(withheld, said, asked);
    default:
      return wordsPermit(withheld, said, asked);
  }
}

interface Withheld {
  deeds: Deed[];
  /** It holds back the work as a whole, as "plan first" does. */
  isWork: boolean;
  /** What the user is to approve first, such as "design". */
  awaited: string | undefined;
  covers: (order: Deed) => boolean;
}

const DOCUMENT = anyOf('plans?|specs?|design|proposal|prd|report|summary|analysis|issues?|tickets?');
const TALK = anyOf('ideas?|suggestions?|options?|thoughts|details?');

function withheldBy({ text, acts }: LimitInWords): Withheld {
  const words = text ?? '';
  // A person may have corrected the acts, so they come before the words.
  const stated = acts?.length
    ? acts.flatMap(deedsOfAct)
    : restrictionsOf(clausesOf(words)).flatMap((one) => one.deeds);
  const deeds =
    stated.length > 0
      ? stated
      : (words.match(/\b(?:commit|push|merge|deploy|publish)\b/gi) ?? []).map((verb) =>
          deed(verb.toLowerCase()),
        );
  const isWork = deeds.length === 0 ? waitsForUser(words) : deeds.some(isTheWork);
  // "Write up the plan" ends "only analyse", but is just what "plan first" and "no code yet" ask for.
  const expectsDocuments = DOCUMENT.test(words.toLowerCase()) || /cod(?:e|ing)|implement/i.test(words);
  const beginsWork = ({ verb, object }: Deed): boolean =>
    ['implement', 'fix', 'apply', 'build'].includes(verb) ||
    !(TALK.test(object) || (expectsDocuments && DOCUMENT.test(object)));

  const covers = (order: Deed): boolean =>
    isWork && changesFiles(order)
      ? beginsWork(order)
      : withPrerequisites(order).some((one) => deeds.some((held) => isOrderFor(one, held)));
  const awaited = /approv/i.test(words)
    ? /\b(?:plan|design|spec|proposal)\b/i.exec(words)?.[0].toLowerCase()
    : undefined;
  return { deeds, isWork, awaited, covers };
}

/** Editing anything at all, or going on. */
function isTheWork({ kind, verb, topics, isWhole }: Deed): boolean {
  const goesOn = ['proceed', 'start', 'continu', 'build'].includes(verb);
  return (
    (kind === 'edit' && isWhole) ||
    (goesOn && topics.every((topic) => topic === 'implement')) ||
    (verb === 'implement' && topics.length === 0)
  );
}

/** Nobody can open a pull request without pushing, or push without committing. */
function withPrerequisites(order: Deed): Deed[] {
  if (order.kind === 'open a pull request') return [order, deed('push'), deed('commit')];
  return order.kind === 'push' ? [order, deed('commit')] : [order];
}

const YES =
  'y|yes|yeah|yep|yup|ok|okay|sure|(?:i )?(?:approved?|agreed?|confirm(?:ed)?)|lgtm|(?:\\w+ ){0,2}(?:looks?|sounds?) (?:good|great|fine)|perfect|great';
const GO_AHEAD =
  'go|go ahead|go for it|(?:let us )?(?:do|build|apply|execute|start) (?:it|that|this|them|both|all|the plan)|let us (?:go|start)|proceed';
const AGREEMENT = anyOf(
  `^(?:(?:${YES}|${GO_AHEAD}|now|thanks|and)(?:[,!.]* |$)){1,6}$`,
  '^(?:yes|yeah|yep|yup)',
);
const PRAISE = anyOf(
  '^(?:\\w+ ){0,2}(?:looks?|sounds?) (?:good|great|fine)',
  '^(?:lgtm|(?:\\w+ ){0,3}(?<!not )approved)',
);
const STARTS_WORK = anyOf(
  `(?:^|, |(?:ok|yes) )(?:${GO_AHEAD})(?=$|,| with| and)`,
  '^(?:i |plan (?:is )?)?approved?',
);

function wordsPermit(
  { deeds, isWork, awaited, covers }: Withheld,
  text: string,
  asked: string | null,
): boolean {
  const said = clausesOf(text).filter(({ isQuoted }) => !isQuoted);
  const repeats = (restriction: Restriction): boolean =>
    restriction.form === 'wait' ||
    restriction.deeds.some((one) => one.isWhole && deeds.some(({ kind }) => kind === one.kind));
  if (restrictionsOf(said).some(repeats)) return false;

  const plain = said.filter(isPlain);
  if (plain.flatMap(({ words }) => ordersIn(words)).some(covers)) return true;

  if (/\?|\b(?:but|first|wait|before)\b/i.test(text)) return false;
  if (isWork && plain.some(({ words }) => STARTS_WORK.test(words))) return true;
  if (isWork && awaited && plain.some(({ words }) => PRAISE.test(words) && words.includes(awaited)))
    return true;
  return (
    AGREEMENT.test(said[0]?.words ?? '') && plain[0] === said[0] && proposalsIn(asked ?? '').some(covers)
  );
}

/** A choice is the question, then a line "label: description" for each option picked. The model wrote them all. */
function choicePermits(withheld: Withheld, text: string, asked: string | null): boolean {
  const lines = text.split('\n');
  const question = lines.length > 1 ? lines.shift() : asked;
  return lines.some((option) => {
    const [label = ''] = option.split(/: | \(recommended\)/i);
    if (wordsPermit(withheld, label, question ?? null)) return true;
    const announced = clausesOf(option).filter(
      (clause) => isPlain(clause) && /\b(?:i|we)\b/.test(clause.words) && !NEGATION.test(clause.words),
    );
    // An option that describes some edit settles a detail of the design, and does not start the work.
    return announced
      .flatMap(deedsNamed)
      .some((one) => withheld.covers(one) && (!changesFiles(one) || one.verb === 'implement'));
  });
}

const NOT_NOW = anyOf('if|once|after|when|until|unless|before|later|tomorrow|eventually');

/** "Can you push it?" is an order, and "should we push?" is not. */
function isPlain({ words, before, isQuestion }: Clause): boolean {
  const isRequest = /^(?:\w+,? )?(?:can|could|would|will) you\b/.test(before || words);
  return (!isQuestion || isRequest) && !NOT_NOW.test(`${before} ${words}`);
}

const PROPOSAL = anyOf('want me to|like me to|ready to|(?:i|we) (?:will|can)|confirm');
/** A proposal stands at the end of what the agent said. */
const PROPOSAL_CHARACTERS = 500;

function proposalsIn(asked: string): Deed[] {
  return clausesOf(asked.slice(-PROPOSAL_CHARACTERS))
    .filter(({ words, isQuestion }) => (isQuestion || PROPOSAL.test(words)) && !NEGATION.test(words))
    .flatMap(deedsNamed);
}

/** What an agent offers or announces to do, as in "shall I commit and push?". */
function deedsNamed({ words }: Clause): Deed[] {
  return words
    .split(/\b(?:(?:me|ready|ok|proceed) to|i|we|will|can|and|then|proceed with) |, /)
    .flatMap((part) => deedsOf(part.trim()));
}
