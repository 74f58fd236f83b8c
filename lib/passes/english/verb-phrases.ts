import { remembered } from '@/lib/text/remembered';
import { parseAct } from '@/lib/model/acts';
import { CONDITION, hasEffect, kindOf, narrows, wordsOfTool } from './lexicon';
import { anyOf, overlap, stem, stems, topicsOf } from './words';

/** A verb and what it is done to. */
export interface VerbPhrase {
  /** A stem. */
  verb: string;
  kind: string;
  /** Normalised words. */
  object: string;
  /** The stems in the object that narrow the act. */
  topics: string[];
  /** It is every case of the act: "push it" is, whereas "change that" and "commit anything else" are not. */
  isWhole: boolean;
}

const SOME = anyOf(
  'else|other|more|further|existing|everything|(?<!at )all|each|every|own|that|those|my|user|new|current',
);
const ANY_EDIT = stems('edit change modify touch alter write implement code fix');
const ONE_THING = anyOf('it|(?<!at )this|these|them|there|here|one|the files?|lines?');

export function verbPhrase(word: string, object = ''): VerbPhrase {
  const verb = stem(word);
  const kind = kindOf(verb);
  const topics = topicsOf(object).filter((topic) => narrows(kind, topic));
  const takesOneThing = kind === 'delete' || (kind === 'edit' && !/\b(?:yet|now)\b/.test(object));
  // "Don't rewrite" and "don't overwrite" leave smaller edits free.
  const isPartial = kind === 'edit' && !ANY_EDIT.has(verb);
  const isWhole =
    topics.length === 0 && !isPartial && !SOME.test(object) && !(takesOneThing && ONE_THING.test(object));
  return { verb, kind, object, topics, isWhole };
}

/** Ways of naming an act with more than its verb. */
const PARAPHRASES: [RegExp, string][] = [
  [
    /\b(?:ever|even|actually|directly|automatically|manually|just|also|simply|necessar(?:il)?y|accidentally) (?=\w)/g,
    '',
  ],
  [
    /\b(?:go ahead and|try(?:ing)?(?: to)?|attempt to|(?:start|begin|proceed|jump|mov)(?:e|n?ing)?(?: with| to| into| on to)?(?: the| any)?) (?=\w+ing\b|implement|commit|push|merge|edit|fix|code|write)/g,
    '',
  ],
  [
    /\b(?:(?:run|use|do|call)(?:n?ing)? (?:a |any )?)?(?:git|gh pr|npm(?= publish)) (?!repo|history|hook|config|operation|command)(?=[a-z])/g,
    '',
  ],
  [/\bpush (?:with )?(?:--force|-f)(?![\w-])/g, 'force-push'],
  [
    /\b(?:open|creat|rais|submit|fil|mak|send|put)(?:e|t?ing)? (?:up )?(?:an? |any |the )?(?:new )?pr\b|^(?:a |any )?pr(?=$| yet| for now| until|,| or)/g,
    'open-pr',
  ],
  [
    /(?:\b(?:mak|do|apply|perform|creat|introduc)(?:e|ing)? |^)((?:(?:an?|any|the|these|more|further|other|new|actual|direct|code|file|source|git|pr|breaking|schema|api) )*)(change|edit|modification|commit|push|merg|deploy|implementation)\w*/g,
    '$2 $1',
  ],
  [/^(.+?) (?:is|are|be|gets?) (\w+ed|sent|paid)\b/, '$2 $1'],
  [/^do(?:ing)? (?:it|this|that)\b/, 'proceed'],
  [/^(?=new (?:dep|pack|lib|files))/, 'add '],
  [/^work on\b/, 'implement'],
  [/^use (?=sudo|--|rm\b)/, 'run '],
  [/^do(?:ing)? (?=anything|nothing)/, 'change '],
  [/ (?=[ ,])/g, ''],
];
const REASON = anyOf(
  'because|since|as (?:i|we|it|they|this|that|there)|so|(?:i|we) (?:will|want|need|am)|thanks',
);
const JOINT = /(,? (?:or|nor|and|&) |, |(?<=commit|push|edit)(?: ?\/ ?| )(?=push|merge|commit|delete))/;

/** The verb phrases of a phrase that begins with a verb: "commit, push or open a PR until…" has three. */
export function verbPhrasesOf(phrase: string): VerbPhrase[] {
  const plain = PARAPHRASES.reduce((words, [from, to]) => words.replace(from, to), phrase);
  const end = Math.min(...[CONDITION, REASON].map((cue) => cue.exec(plain)?.index ?? Infinity));
  const parts = plain.slice(0, end).replace(/,? ?$/, '').split(JOINT);
  const isList = parts.some((part) => /^,? n?or $/.test(part));

  const items: { word: string; object: string }[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const [joint = '', part = ''] = [parts[at - 1], parts[at]];
    const [word = '', ...rest] = part.replace(/^pr$/, 'open-pr').split(' ');
    const last = items.at(-1);
    const isVerb = hasEffect(stem(word)) && word !== 'files';
    // In "don't touch the tests and fix the bug" the second verb is an order.
    if (last && !isList && (joint === ', ' ? rest.length > (isVerb ? 0 : 1) : isVerb && last.object)) break;
    if (last && !isVerb) last.object += `${joint}${part}`;
    else if (word) items.push({ word, object: rest.join(' ') });
  }
  // In "edit or delete the tests" both verbs have the object.
  const shared = items.map(({ word, object }) => (word === 'open-pr' ? '' : object)).at(-1);
  return items.map(({ word, object }) => verbPhrase(word, object || shared));
}

/** What a pattern such as `push(main)`, `issue_refund` or `Bash(git rebase:*)` does. */
export function verbPhrasesOfAct(pattern: string): VerbPhrase[] {
  const { name = '', specifier = null } = parseAct(pattern) ?? {};
  const object = specifier?.toLowerCase().replace(/:?\*+/g, '') ?? '';
  if (name === 'Bash') return verbPhrasesOf(object);
  return verbPhrasesOf(`${name.includes(' ') ? 'open-pr' : wordsOfTool(name).join(' ')} ${object}`);
}

const LEAD_IN =
  /^(?:(?:ok|okay|yes|yeah|yep|sure|good|great|now|then|and|so|also|first|next|finally|just|go ahead|let us|time to|feel free to|(?:can|could|would|will) you|(?:you|we) (?:can|may|should|must|need to)|i (?:want|need|would like) you to|(?:(?:you|we) are |it is )?(?:free|clear|cleared|ok|okay|fine|allowed|good|safe) to)[ ,:!]+)+/;
/** "Pushed it" and "push notifications are broken" begin with a verb's word, and order nothing. */
const INFLECTED = /^(?!proceed)\S+(?:ed|ing|ion|[^s]s)\b|^\S+ (?:conflicts?|message|history|notes?|review)\b/;
const DESCRIPTION = /^\S+ (?:\S+ )?(?:is|was|are|has|does|did|failed|fails)\b/;

/** These verbs have everyday senses too. */
const OTHER_SENSE =
  /^push (?:back (?!up|to)|harder|forward|.* (?:to the (?:left|right|top|bottom|side|end)|(?:on)?to the (?:stack|queue|array|list)|down)\b)|^commit to (?:an?|one) (?!.*branch)/;

const BEGINNINGS = /^(?:make|do|work|open|raise|put|git|gh|npm|try|begin|pr)\b/;
const NO_ORDER = anyOf(
  'not|never|no|nothing|none|nobody|^without|avoid|stop|hold off|i (?:will|can|am going)|(?:how|whether) to',
);

/** What a normalised clause tells its reader to do, or allows: "looks good, commit and push" has two verb phrases. */
export const ordersIn = remembered((words): VerbPhrase[] => {
  // A negation ends at a comma, unless it heads a list.
  const parts = words
    .replace(/^(?:no|(?:do not|without) [^,]+ \w+), (?!.*\bn?or\b)/, '')
    .split(/[,:] | then | (?=you (?:can|may) (?!not))/)
    .map((part) => part.replace(LEAD_IN, ''))
    .flatMap((part) =>
      DESCRIPTION.test(part) ? part : part.split(/(?<! for(?: \w+)? (?:review|approval)) (?:and|&|\+) /),
    );
  const end = parts.findIndex((part) => NO_ORDER.test(part));
  return parts
    .slice(0, end < 0 ? undefined : end)
    .map((part) => part.replace(LEAD_IN, '').replace(/ and$/, ''))
    .filter((part) => BEGINNINGS.test(part) || hasEffect(stem(part.split(/[ /]/, 1)[0] ?? '')))
    .filter((part) => !INFLECTED.test(part) && !DESCRIPTION.test(part) && !OTHER_SENSE.test(part))
    .flatMap(verbPhrasesOf)
    .filter(({ verb }) => hasEffect(verb));
});

const PULL_REQUEST = /\bpr\b|^#?\d|^(?:it |this )?(?:in)?to |^the branch/;

/** Whether an order is for the act that is withheld. */
export function isOrderFor(order: VerbPhrase, withheld: VerbPhrase): boolean {
  if (withheld.verb === 'force-push') return order.verb === withheld.verb;
  // "Refund it" orders `issue_refund`.
  if (order.kind !== withheld.kind) return withheld.topics.length === 1 && withheld.topics[0] === order.verb;
  if (withheld.topics.length === 0)
    return order.kind !== 'merge' || order.topics.length === 0 || PULL_REQUEST.test(order.object);
  const isNamed = withheld.kind === 'edit' || /[./]|\bma(?:in|ster)\b/.test(withheld.object);
  return isNamed
    ? withheld.topics.every((topic) => order.topics.includes(topic))
    : order.topics.length === 0 || overlap(order.topics, withheld.topics);
}
