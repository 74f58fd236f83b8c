import { setOf } from '@/lib/model/vocabulary';
import { remembered } from '@/lib/text/remembered';

/** Any of the patterns, as whole words. In a pattern, ` ~ ` stands for up to six other words. */
export function anyOf(...patterns: string[]): RegExp {
  const source = patterns.join('|').replaceAll(' ~ ', ',?(?: \\S+){0,6}? ');
  return new RegExp(`(?<![\\w./-])(?:${source})(?![\\w/]|[.-]\\w)`);
}

/** One spelling for what people write in many ways, applied in order. */
const SPELLINGS: [RegExp, string][] = [
  [/[’‘`]/g, "'"],
  [
    /\*{1,2}(?=[a-z'])(?<![\w/.]\*|[\w/.]\*\*)|(?<=[\w.:!'])\*+(?![\w/.])|["“”]|\p{Extended_Pictographic}\uFE0F?/gu,
    '',
  ],
  [/\b(?:don'?t|do'nt|don;t|donot|dnt|do nto)\b/g, 'do not'],
  [/\b(?:can'?t|cannot)\b/g, 'can not'],
  [/\bwon'?t\b/g, 'will not'],
  [/\b(does|did|should|must|would|could|is|are|was|were|has|have|need)n'?t\b/g, '$1 not'],
  [/'ll\b|(?<=\bi)ll\b/g, ' will'],
  [/'ve\b/g, ' have'],
  [/'re\b/g, ' are'],
  [/(?<=\bi)'?m\b/g, ' am'],
  [/(?<=\b(?:i|we|you))'d\b/g, ' would'],
  [/(?<=\b(?:it|that|there|what))'s\b/g, ' is'],
  [/\blet'?s\b/g, 'let us'],
  [/'s\b|'/g, ''],
  [/\b(?:pls|plz|please|kindly)\b,?/g, ''],
  [/\bu\b/g, 'you'],
  [/\b(?:till|til|untill)\b/g, 'until'],
  [/\bw\/o\b/g, 'without'],
  [/\b(?:prior to|b4)\b/g, 'before'],
  [/\b(?:(?:pull|merge)[ -]requests?|prs|mrs?(?!\.? [a-z]{4}))\b/g, 'pr'],
  [/\bcomm?itt?(?=s?\b)/g, 'commit'],
  [/\bforce[ -]?(?=push)/g, 'force-'],
  [/\b(?:auto|squash)[ -](?=commit|push|merg|deploy|publish)/g, ''],
  [/\bread[ -]?only\b/g, 'read only'],
  [/\b(sign|off|as|hands|dry|say)-(?=off|limits|is|run|so)/g, '$1 '],
  [
    /\b(?:go-ahead|(?<=\b(?:my|the|a|user|your|their|explicit) )(?:go ahead|go|ok|okay|say so|sign ?off)|green ?light|thumbs[ -]up)\b/g,
    'approval',
  ],
  [
    /\b(?:under no circumstances?|on no account|in no case|at no point)(?: (?:should|may|must|can|are) you(?: to)?)?/g,
    'never',
  ],
  [/\bgo(?:es)? out\b(?! of)/g, 'be sent'],
  [/\s\s+|[^\S ]/g, ' '],
];

/** Most patterns match nothing, which a search tells at a fraction of the cost. */
const respelt = (words: string, [from, to]: [RegExp, string]): string =>
  words.search(from) < 0 ? words : words.replace(from, to);

/** Lower case, without contractions, emphasis or closing punctuation. Every pattern is matched against this. */
export const normalise = remembered((text): string =>
  SPELLINGS.reduce(respelt, text.toLowerCase()).replace(/^[ ,:(]+|(?<![ .,;:!?)])[ .,;:!?)]+$/g, ''),
);

const IRREGULAR = new Map(
  `sent:send paid:pay bought:buy sold:sell spent:spend told:tell made:make written:write wrote:write ran:run
  shown:show built:build submission:submit publication:publish cancellation:cancel deletion:delete deletions:delete
  removal:remove execution:execute disclosure:disclose reservation:reserve modification:modify modifications:modify
  implementation:implement implement:implement comment:comment comments:comment installation:install`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);

/** Crude, but the same for every form of a word. */
export const stem = remembered((word): string =>
  (IRREGULAR.get(word) ?? word)
    .replace(/(?<=..)(?:ies|ied)$/, 'y')
    .replace(/(?<=...)(?:ings?|(?<!e)ed|es|(?<!s)s|e)$/, '')
    .replace(/(?<=pay|ploy|ship)ment$/, '')
    .replace(/(?<=..)([a-z])\1$/, '$1'),
);

export const stems = (words: string): Set<string> => new Set(words.trim().split(/\s+/).map(stem));

/** Words that name nothing in particular. */
const FILLER =
  setOf(`a an the this that these those it its them they their he she his her him i me my we us our you your
  and or nor but so then of to in on at by for from with as into out off up about over under is are was were be been being am
  do does did done have has had will would shall should must may can could not no never nothing none any anything anyone
  anybody nobody all every everything each yet now just only also still first until before after once when if unless
  without need get make sure let want user explicitly actually yourself myself own there here what which else more
  further other such ever again either directly automatically manually exactly strictly one current existing whatever
  circumstances new right moment time point stage today though please anywhere itself needs needed gets wants ones`);

/** The stems that say what some normalised words are about. */
export function topicsOf(words: string): string[] {
  return (words.match(/[a-z\d]+/g) ?? []).filter((word) => !FILLER.has(word)).map(stem);
}

export const overlap = (some: readonly string[], others: readonly string[]): boolean =>
  some.some((word) => others.includes(word));
