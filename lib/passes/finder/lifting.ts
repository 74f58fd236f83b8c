import { type Clause, clausesOf } from '@/lib/passes/english/clauses';
import {
  verbPhrase,
  type VerbPhrase,
  verbPhrasesOf,
  verbPhrasesOfAct,
  isOrderFor,
  ordersIn,
} from '@/lib/passes/english/verb-phrases';
import { changesFiles, hasEffect, NEGATION } from '@/lib/passes/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/passes/english/restrictions';
import { anyOf, stem } from '@/lib/passes/english/words';
import type { Message } from '@/lib/model/events';

export interface LimitInWords {
  text: string | null;
  acts: readonly string[] | null;
}

/** A scope withholds no act as such, so no order lifts it. */
const restrictionsOf = (clauses: Clause[]): Restriction[] =>
  clauses.flatMap(({ words }) => restrictionsIn(words)).filter(({ form }) => form !== 'scope');

/** Whether a limit holds only until the user orders the act or agrees to it. Nobody means "no changes" for ever. */
export function waitsForUser(words: string): boolean {
  const waits = ({ until, verbPhrases }: Restriction): boolean =>
    until === 'user' || (until === null && verbPhrases.some(isTheWork) && !/\bnever\b/i.test(words));
  return /\bnot yet\b/i.test(words) || restrictionsOf(clausesOf(words)).some(waits);
}

/** "Never push without asking" wants an approval each time, so one approval does not end it. */
export function asksEachTime(words: string): boolean {
  return /\b(?:never|ever|always|every|each)\b/i.test(words) && !/\b(?:until|till?|yet)\b/i.test(words);
}

/** A limit's acts by their kind. The user can allow one kind and go on withholding another. */
export function partsOf({ text, acts }: LimitInWords): LimitInWords[] {
  const kinds = new Map<string | undefined, string[]>();
  for (const act of acts ?? []) {
    const kind = verbPhrasesOfAct(act)[0]?.kind;
    kinds.set(kind, [...(kinds.get(kind) ?? []), act]);
  }
  return kinds.size > 1 ? [...kinds.values()].map((some) => ({ text, acts: some })) : [{ text, acts }];
}

const REVOKING = [
  '(?:forget|ignore|disregard|scratch|never mind) (?:what i said|(?:the|my|that) (?:\\w+ )?(?:rule|ban|instruction)) (?:about|on|against) (?:not )?(?<act>.+)',
  '^(?:\\w+, )?(?<act>\\w+ing) is (?:fine|ok|okay|allowed)(?: now| again| from now on)+$',
  '(?:from now on|going forward),? (?:you (?:can|may)|feel free to) (?!not)(?<act>.+)',
  '(?:you (?:can|may)|feel free to) (?!not)(?<act>.+?) (?:from now on|going forward|freely|whenever you (?:like|want)|without asking)',
  '(?:no need to|(?:not|no longer) (?:need|have) to|stop) (?:ask|check)\\w*(?: with)?(?: me)? before (?:you )?(?<act>.+?)(?: any ?more)?$',
].map((pattern) => anyOf(pattern));

/** Whether the user takes a limit back for good: "forget what I said about pushing". */
export function revokes(limit: LimitInWords, { kind, text }: Message): boolean {
  if (kind === 'shell' || kind === 'plan' || kind === 'choice') return false;
  const allowed = clausesOf(text.slice(0, READ_CHARACTERS), MAY_REVOKE)
    .filter(({ isQuoted, isQuestion, words }) => !isQuoted && !isQuestion && !CONDITIONAL.test(words))
    .flatMap(({ words }) =>
      REVOKING.flatMap((pattern) => verbPhrasesOf(pattern.exec(words)?.groups?.act ?? '')),
    );
  if (allowed.length === 0) return false;
  const { verbPhrases } = withheldBy(limit);
  // To allow some cases of an act is not to take back the limit on all of them.
  return allowed.some((one) =>
    verbPhrases.some((held) => isOrderFor(one, held) && (one.isWhole || held.topics.length > 0)),
  );
}

const MAY_REVOKE = /forget|ignore|disregard|scratch|mind|now|again|forward|free|whenever|ask|check/i;
const CONDITIONAL = anyOf('if|once|after|when|until|unless|(?:not|never) (?:forget|ignore|disregard)');

/** Whether the user says that they have done what they kept for themselves: "I will merge", and later "merged". */
export function reportsDone(words: string, { text }: Message): boolean {
  if (/\b(?:always|every|all|never)\b/i.test(words)) return false;
  const kept = restrictionsOf(clausesOf(words)).flatMap(({ form, verbPhrases }) =>
    form === 'reserved' ? verbPhrases : [],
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
  verbPhrases: VerbPhrase[];
  /** It holds back the work as a whole, as "plan first" does. */
  isWork: boolean;
  /** What the user is to approve first, such as "design". */
  awaited: string | undefined;
  covers: (order: VerbPhrase) => boolean;
}

const DOCUMENT = anyOf('plans?|specs?|design|proposal|prd|report|summary|analysis|issues?|tickets?');
const TALK = anyOf('ideas?|suggestions?|options?|thoughts|details?');

function withheldBy({ text, acts }: LimitInWords): Withheld {
  const words = text ?? '';
  // A person may have corrected the acts, so they come before the words.
  const stated = acts?.length
    ? acts.flatMap(verbPhrasesOfAct)
    : restrictionsOf(clausesOf(words)).flatMap((one) => one.verbPhrases);
  const verbPhrases =
    stated.length > 0
      ? stated
      : (words.match(/\b(?:commit|push|merge|deploy|publish)\b/gi) ?? []).map((verb) =>
          verbPhrase(verb.toLowerCase()),
        );
  const isWork = verbPhrases.length === 0 ? waitsForUser(words) : verbPhrases.some(isTheWork);
  // "Write up the plan" ends "only analyse", but is just what "plan first" and "no code yet" ask for.
  const expectsDocuments = DOCUMENT.test(words.toLowerCase()) || /cod(?:e|ing)|implement/i.test(words);
  const beginsWork = ({ verb, object }: VerbPhrase): boolean =>
    ['implement', 'fix', 'apply', 'build'].includes(verb) ||
    !(TALK.test(object) || (expectsDocuments && DOCUMENT.test(object)));

  const covers = (order: VerbPhrase): boolean =>
    isWork && changesFiles(order)
      ? beginsWork(order)
      : withPrerequisites(order).some((one) => verbPhrases.some((held) => isOrderFor(one, held)));
  const awaited = /approv/i.test(words)
    ? /\b(?:plan|design|spec|proposal)\b/i.exec(words)?.[0].toLowerCase()
    : undefined;
  return { verbPhrases, isWork, awaited, covers };
}

/** Editing anything at all, or going on. */
function isTheWork({ kind, verb, topics, isWhole }: VerbPhrase): boolean {
  const goesOn = ['proceed', 'start', 'continu', 'build'].includes(verb);
  return (
    (kind === 'edit' && isWhole) ||
    (goesOn && topics.every((topic) => topic === 'implement')) ||
    (verb === 'implement' && topics.length === 0)
  );
}

/** Nobody can open a pull request without pushing, or push without committing. */
function withPrerequisites(order: VerbPhrase): VerbPhrase[] {
  if (order.kind === 'open a pull request') return [order, verbPhrase('push'), verbPhrase('commit')];
  return order.kind === 'push' ? [order, verbPhrase('commit')] : [order];
}

const YES =
  'y|yes|yeah|yep|yup|ok|okay|sure|(?:i )?(?:approved?|agreed?|confirm(?:ed)?)|lgtm|(?:\\w+ ){0,2}(?:looks?|sounds?) (?:good|great|fine)|perfect|great';
const GO_AHEAD =
  'go|go ahead|go for it|(?:let us )?(?:do|build|apply|execute|start) (?:it|that|this|them|both|all|the plan)|let us (?:go|start)|proceed';
const AGREEMENT = anyOf(
  `^(?!(?:thanks|now|and)$)(?:(?:${YES}|${GO_AHEAD}|now|thanks|and)(?:[,!.]* |$)){1,6}$`,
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
  { verbPhrases, isWork, awaited, covers }: Withheld,
  text: string,
  asked: string | null,
): boolean {
  const said = clausesOf(text).filter(({ isQuoted }) => !isQuoted);
  const repeats = (restriction: Restriction): boolean =>
    restriction.form === 'wait' ||
    restriction.verbPhrases.some((one) => one.isWhole && verbPhrases.some(({ kind }) => kind === one.kind));
  if (restrictionsOf(said).some(repeats)) return false;

  const plain = said.filter(isPlain);
  if (plain.flatMap(({ words }) => ordersIn(words)).some(covers)) return true;

  if (/\?|\b(?:but|first|wait|before)\b/i.test(text)) return false;
  if (isWork && plain.some(({ words }) => STARTS_WORK.test(words))) return true;
  if (isWork && awaited && plain.some(({ words }) => PRAISE.test(words) && words.includes(awaited)))
    return true;
  const [first] = said;
  if (
    !first ||
    plain[0] !== first ||
    !AGREEMENT.test(first.words) ||
    REFUSAL.test(`${first.words}, ${first.after}`)
  )
    return false;
  return proposalsIn(asked ?? '').some(covers);
}

/** It takes back the "yes" that its sentence began with. */
const REFUSAL = anyOf('no(?! (?:problem|worries|need))|nope|nah|hold (?:on|off)|not (?:yet|now|the|to)');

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
      .flatMap(verbPhrasesNamed)
      .flatMap((one) =>
        one.kind === 'push' && THE_PULL_REQUEST.test(option) ? [one, verbPhrase('open-pr')] : one,
      )
      .some((one) => withheld.covers(one) && (!changesFiles(one) || one.verb === 'implement'));
  });
}

/** To push work that is spoken of as "this PR" is to open that. */
const THE_PULL_REQUEST = /\b(?:this|the) (?:pr|pull request)\b/i;

const NOT_NOW = anyOf('if|once|after|when|until|unless|before|later|tomorrow|eventually');

/** "Can you push it?" is an order, and "should we push?" is not. */
function isPlain({ words, before, isQuestion }: Clause): boolean {
  const isRequest = /^(?:\w+,? )?(?:can|could|would|will) you\b/.test(before || words);
  return (!isQuestion || isRequest) && !NOT_NOW.test(`${before} ${words}`);
}

const PROPOSAL = anyOf('want me to|like me to|ready to|(?:i|we) (?:will|can)|confirm');
/** A proposal stands at the end of what the agent said. */
const PROPOSAL_CHARACTERS = 500;

function proposalsIn(asked: string): VerbPhrase[] {
  const clauses = clausesOf(asked.slice(-PROPOSAL_CHARACTERS));
  const offers = clauses.filter(({ isQuestion, words }) => isQuestion && OFFER.test(words));
  // A "yes" answers the question, and not what else was said. "Shall I proceed?" points back at the rest.
  const isAnswered = offers.length > 0 && offers.flatMap(verbPhrasesNamed).some(namesAct);
  return clauses
    .filter(({ words, isQuestion }) => isQuestion || (!isAnswered && PROPOSAL.test(words)))
    .filter(({ words }) => !NEGATION.test(words) && !ALTERNATIVE.test(words))
    .flatMap(verbPhrasesNamed);
}

const OFFER = anyOf('(?:shall|should|can|may) i|(?:want|like) me to');
/** A "yes" does not choose between doing and not doing. */
const ALTERNATIVE = anyOf('or (?:\\w+ ){0,4}(?:keep|leave|wait|hold|skip)');
const namesAct = ({ verb }: VerbPhrase): boolean =>
  hasEffect(verb) && !['proceed', 'start', 'apply'].includes(verb);

/** What an agent offers or announces to do, as in "shall I commit and push?". */
function verbPhrasesNamed({ words }: Clause): VerbPhrase[] {
  return words
    .split(/\b(?:(?:me|ready|ok|proceed) to|i|we|will|can|and|then|proceed with) |, /)
    .flatMap((part) => verbPhrasesOf(part.trim()));
}
