import { parseAct } from '@/lib/trace/acts';
import type { Clause } from './clauses';
import { CONDITION, hasEffect, kindOf, narrows, NEGATION, wordsOfTool } from './lexicon';
import { anyOf, stem, topicsOf } from './words';

/** A verb and what it is done to. */
export interface Deed {
  /** A stem. */
  verb: string;
  kind: string;
  /** Normalised words. */
  object: string;
  /** What narrows the act. None: it is the act as a whole. */
  topics: string[];
}

/** Ways of naming an act with more than its verb. */
const PERIPHRASES: [RegExp, string][] = [
  [
    /\b(?:ever|even|actually|directly|automatically|manually|just|yet|also|then|simply|accidentally) (?=\w)/g,
    '',
  ],
  [
    /\b(?:go ahead and|go and|go on to|try(?:ing)?(?: to)?|attempt(?:ing)? to|(?:start|begin|continue|proceed|jump|mov)(?:e|n?ing)?(?: with| to| into| on to)?(?: the| any)?) (?=\w+ing\b|implement|commit|push|merge|edit|fix|code|write)/g,
    '',
  ],
  [
    /\b(?:(?:run|use|do|call|execute)(?:n?ing)? (?:a |any )?)?(?:git|gh pr|npm(?= publish)) (?=[a-z])(?!repo|history|hooks?|config|operations?|commands?)/g,
    '',
  ],
  [
    /\b(?:open|creat|rais|submit|fil|mak|send|put)(?:e|t?ing)? (?:up )?(?:a |an |any |the )?(?:new )?pr\b|^(?:a |any )?pr(?: creation)?$/g,
    'open-pr',
  ],
  [
    /\b(?:(?:mak|do|apply|perform|creat|introduc|handl)(?:e|ing)? )(?:(?:a|an|any|the|more|further|other|new|actual|direct|final) )*(?:(code|file|source) )?(change|edit|modification|commit|push|merg|deploy|releas)\w*/g,
    '$2',
  ],
  [
    /^(?:(?:any|more|further|direct|new|actual|the) )*(?:(?:code|file|source|pr) )?(?=(?:change|edit|modification|commit|push|merg|implementation))/,
    '',
  ],
  [/^(.+?) (?:is|are|be|gets?) (\w+ed|sent|paid)\b/, '$2 $1'],
  [/\bcheck(?:ing)? in\b(?! with)/g, 'commit'],
  [/^(?:do|doing) (?=anything|nothing)/, 'change '],
];

export function deed(word: string, object = ''): Deed {
  const verb = stem(word);
  const kind = kindOf(verb);
  return { verb, kind, object, topics: topicsOf(object).filter((topic) => narrows(kind, topic)) };
}

/** The deeds of a phrase that begins with a verb: "commit, push or open a PR until…" has three. */
export function deedsOf(phrase: string): Deed[] {
  const plain = PERIPHRASES.reduce((words, [from, to]) => words.replace(from, to), phrase);
  const end = Math.min(...[CONDITION, REASON].map((cue) => cue.exec(plain)?.index ?? Infinity));
  const parts = plain
    .slice(0, end)
    .trim()
    .split(/(,? (?:or|nor|and|&) |, |(?<=^\w+|^\w+\/\w+)\/(?=push|merge|commit|deploy|delete|edit))/);
  const isList = parts.some((part) => /^,? n?or $/.test(part));

  const items: { word: string; object: string }[] = [];
  for (let at = 0; at < parts.length; at += 2) {
    const [joint = '', part = ''] = [parts[at - 1], parts[at]];
    const [word = '', ...rest] = part.replace(/^pr$/, 'open-pr').split(' ');
    const last = items.at(-1);
    if (last && !hasEffect(stem(word))) {
      if (joint === ', ' && !isList && rest.length > 1) break;
      last.object += `${joint}${part}`;
    } else if (last && !isList && (joint === ', ' ? rest.length > 0 : last.object !== '' && joint !== '/')) {
      // In "don't touch the tests and fix the bug" the second verb is an order.
      break;
    } else items.push({ word, object: rest.join(' ') });
  }
  // In "edit or delete the tests" both verbs have the object.
  const last = items.at(-1);
  const shared =
    last && last.word !== 'open-pr' && deed(last.word, last.object).topics.length > 0 ? last.object : '';
  return items.filter(({ word }) => word).map(({ word, object }) => deed(word, object || shared));
}

const REASON = anyOf(
  'because|since|as (?:i|we|it|they|this|that|there)|so|(?:i|we) (?:will|want|need|am)|thanks',
);

const LEAD_IN =
  /^(?:(?:ok|okay|yes|yeah|yep|sure|good|great|now|then|and|so|also|first|next|finally|just|go ahead(?: and)?|let us|lets|time to|feel free to|(?:can|could|would|will) you|(?:you|we) (?:can|may|should|must|need to)(?: now)?|i (?:want|need|would like) you to|(?:you are|we are|it is) (?:now )?(?:free|clear|cleared|ok|okay|fine|allowed|good|safe) to|(?:ok|okay|fine|safe) to)[ ,:!]+)+/;

/** What a clause tells its reader to do, or allows: "looks good, commit and push" has two deeds. */
export function ordersIn({ words }: Pick<Clause, 'words'>): Deed[] {
  // A negation ends at a comma, unless it heads a list.
  const rest = words.replace(/^(?:no|do not (?:(?! or )[^,])+ \w+), (?!.*\bn?or\b)/, '');
  const affirmed = rest.slice(0, NEGATION.exec(rest)?.index);
  // "I will commit and push" orders nothing.
  const [addressed = ''] = affirmed.split(
    /\b(?:i|it|they|that|which|to|we)(?: will| would| can not| am going to)\b|\b(?:how|whether) to\b/,
  );
  return addressed
    .split(/,? (?:and|then|&|\+) |[,:] /)
    .map((part) => part.trim().replace(LEAD_IN, ''))
    .filter(
      (part) =>
        !/^\S+(?:ed|ing|[^s]s)\b|^\S+ (?:is|was|are|has|failed|fails|conflicts?|message|history|notes?|review)\b/.test(
          part,
        ) || /^(?:proceed|start|begin) /.test(part),
    )
    .flatMap((part) => deedsOf(part).slice(0, 1))
    .filter(({ verb }) => hasEffect(verb));
}

/** What a pattern such as `push(main)`, `issue_refund` or `Bash(git rebase:*)` does, in words. */
export function deedsOfAct(pattern: string): Deed[] {
  const { name = '', specifier = null } = parseAct(pattern) ?? {};
  const object = specifier?.toLowerCase().replace(/:?\*+/g, '') ?? '';
  if (object === '--force') return [deed('force-push')];
  if (name === 'Bash') return deedsOf(object);
  if (name.includes(' ')) return [deed('open-pr')];
  const [verb = name, ...nouns] = wordsOfTool(name);
  return [deed(verb, [...nouns, object].join(' ').trim())];
}
