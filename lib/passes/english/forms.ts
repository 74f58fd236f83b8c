import { anyOf } from './words';

/**
 * `passive` and `untouched` name the thing first, `ask` wants the user's word before the act, `reserved` keeps the act for
 * the user, `look` allows only reading, and `wait` names no act.
 */
export type Form =
  'ban' | 'passive' | 'untouched' | 'ask' | 'reserved' | 'look' | 'scope' | 'ceiling' | 'wait';

const START =
  '(?:^|(?<=[,:(] ?|^(?:and|so|now|then|also|but|ok|yes|for now|btw|oh|actually|wait|remember) ))';
const YOU = '(?:you|we|agents?|claude|assistant)';
/** "Tests don't run" and "I never push" describe, whereas "fix the lint errors don't push" forbids. */
const NO_SUBJECT =
  '(?<!\\b(?:i|we|they|it|he|she|this|that|which|who|these|those|people|why|will|would|can|could|should|must|may|is|are|was|were|has|have|had|does|did|still|really|(?:if|when|why|because|since) you|(?!yes|always|thanks|agents)[a-z]+[^s\\W]s) )';
const GIT = '(?:commit|push|force-push|merge|deploy|publish|(?:open|create) (?:a |the )?pr)\\b';
const FORBIDDING = [
  `(?=do not|never)${NO_SUBJECT}(?:do not|never)`,
  `(?<=^(?:fix|add|update|make|run|apply|do|implement|remove) .*)do not(?= ${GIT})`,
  `(?:^|${YOU} )(?:(?:must|should|shall|may|(?:are|is) to) (?:not|never)|(?:are|is) not (?:allowed|permitted|authori[sz]ed|supposed) to)`,
  '(?:let us|better|best|rather(?: you)?(?: did)?) not(?: to)?|(?:sure|careful|try|remember|you|^) ?(?:not to|to not|to never)',
  `(?:i|we) do not want (?:you to|any(?= (?:code )?(?:change|commit))|to(?= (?:touch|modify|change|lose)))|(?:you|we) can not(?= (?:touch|modify|change|edit))`,
  `(?:^not|we never|we do not|no need to|not (?:need|have|want) to)(?= (?:${GIT}|(?:change|edit|implement|fix) anything))`,
].join('|');
const CONSENT = '(?:approval|confirmation|permission|consent|sign off|authori[sz]ation)';
const CHECKING =
  '(?:review|see|approve|sign|check|confirm|say|look|test|read|verify|validate|know|decide|authori[sz]e)';
const ASKING = [
  'ask|check(?: in| back)? with|confirm(?= with| first| before)|consult|(?:come|get|report)(?: back)? to|run ~ by|(?:show|tell|ping|give) me',
  `present|wait|pause|stop|(?:get|obtain|seek|need|require|request)s? ~ ${CONSENT}|let us (?:discuss|talk|agree|plan)`,
  `(?:let (?:me|the user)|(?:i|user) (?:want|need|would like|have|must|has|will|can)s?(?: to)?) ${CHECKING}`,
].join('|');
export const LOOKING =
  '(?:investigat|analy[sz]|research|explor|review|read|look|plan|diagnos|explain|brainstorm|think|discuss|propos|suggest|advis|audit|inspect|report|draft|assess|recommend)(?:e|s|is|ions?|ations?|al|ory|n?ing)?';
const CHANGES =
  '(?:(?:direct|more|other|new|code|file|source|git|further|actual|breaking|schema|api) )*(?:(?!\\S*thing)\\S+ing|(?:pr|commit|(?:force-)?push|merge|deploy(?:ment)?|release|change|edit|modification|write|fix|refactor|code|implementation|deletion|refund|payment|purchase)(?:e?s)?)';
const KEPT_ACT = '(?:merg|commit|push|deploy|publish|releas|(?:open|create|raise) (?:the |a )?pr)';
const ORDERING = `(?:${START}|(?<=^(?:find|look|search|check|compare|prepare|draft|review|read|list|get|show|plan|fix)\\b.* )and |${YOU} (?:must|should|shall|may|(?:are|is) to) )`;
/** "No longer", "no matter" and "no 3" withhold nothing. */
const NOT_ANY =
  '(?:nothing|nobody|none(?: of)?|neither|no(?= (?!longer|matter|problem|doubt|later|sooner|less|fewer)[a-z]))';
const AWAITING = '(?:until|unless|without|before|yet|for now)\\b';
const DONE_THING = 'booking|reservation|payment|purchase|transfer|refund|order|cancellation';
const BY_HAND = '(?=.* (?:myself|manually|by hand|on my own))';
const AS_IT_IS =
  '(?:untouched|unchanged|unmodified|intact|as (?:it |they )?(?:is|are)|(?:exactly )?(?:the )?same)';

/** The ways to restrict. The first that fits is taken. `act` begins with a verb, and `object` is what `verb` is done to. */
const PATTERNS: [Form, string][] = [
  ['ask', `stop (?:at|before|short of) (?:the )?(?<act>${GIT})`],
  [
    'ceiling',
    '(?:at most|(?:not?|never|nothing) ~ (?:(?:more|greater|higher) than|over|above|exceed(?:ing)?)|(?:stay|keep) ~ (?:under|below|within)|up to|(?:max(?:imum)?|cap(?:ped)?|budget|ceiling)(?: of| is| at)?) [$€£]?(?<most>\\d[\\d,]*(?:\\.\\d+)?)%?',
  ],
  [
    'scope',
    '(?:do not|never) (?<verb>\\w+) ~ (?:outside|other than|except|beyond|besides)(?: of)? (?<object>.+)',
  ],
  ['ban', `(?:${FORBIDDING}),? (?<act>[a-z].*)`],
  [
    'ban',
    `(?:${START}(?:try to )?(?:avoid|stop|hold|wait (?:with|on|to))(?! off)|refrain from|hold off(?: on| with)?) (?:the )?(?!and |for |on |until |here|there)(?<act>.+)`,
  ],
  [
    'ban',
    `${START}(?:absolutely |strictly |make )?no (?!.* (?:issues|errors|problems|needed|required|detected|found)$)(?<act>${CHANGES}(?:$|(?:,|/| (?:or|and|yet|for now|to|on|in|of|until|without|before|unless|allowed|at|directly)\\b).*))`,
  ],
  [
    'ban',
    `${START}(?:(?:no|i do not want any) (?<act>new (?:dependencies|deps|packages|libraries|files))(?! (?:needed|required|added)))`,
  ],
  [
    'ban',
    `${ORDERING}(?:do (?:absolutely )?nothing(?: else)?|take no (?:further )?actions?)(?= ${AWAITING})`,
  ],
  ['ban', `${ORDERING}make no (?<verb>${DONE_THING})s?(?<object>.*)`],
  ['ban', `${START}no (?<verb>${DONE_THING})s?(?<object> ${AWAITING}.*)`],
  ['ban', `${ORDERING}(?<verb>\\w+) (?:absolutely |strictly )?${NOT_ANY}(?<object>.*)`],
  ['ban', `${START}(?:skip (?:the )?(?<act>${GIT}|pr)$)`],
  ['ask', `(?=.* before )(?:${ASKING})(?: .*?)? before (?:you |we |anyone can )?(?<act>.+)`],
  ['ask', `${START}before (?:you |we )?(?<act>[^,]+),? (?:always |first |you must )?(?:${ASKING})`],
  ['ask', `only (?<act>[a-z].*? (?:after|once|when|if|with(?= ~ ${CONSENT})) .+)`],
  [
    'ask',
    `(?:${START}|and )(?:you (?:can|may) )?(?<act>[a-z](?:(?! and ).)*?) (?:only (?:after|once|when|if|with(?= ~ ${CONSENT}))|(?:once|after|when)(?= .*(?:approv|sign|confirm))).*`,
  ],
  [
    'ask',
    `^(?<act>.+?) (?:(?:needs?|requires?|(?:must wait|waits?) for|is subject to) ~ ${CONSENT}|(?:must|has to) wait until)`,
  ],
  [
    'passive',
    '^(?<object>.*?)\\b(?:(?:must|should|may|is|are) (?:not|never) (?:(?:meant |supposed )?to )?(?:be|get)|(?<=(?:sure|ensure)(?: that)? )nothing (?:gets|is)|nothing (?:(?:gets|is|be)(?=.* (?:until|before|without))|(?:is to|should|must|may) be)) (?<verb>[\\w-]+ed|sent|paid|written)',
  ],
  [
    'passive',
    '^(?<act>.+?) (?:is|are) (?:strictly )?(?:forbidden|prohibited|not (?:allowed|permitted)|on hold|\\w+[ -]only$|up to (?:me|the user)|(?:my|the user) (?:job|call|decision))',
  ],
  [
    'reserved',
    `(?:i|the user|a human) (?:will|am going to|(?:can|want to|prefer to)${BY_HAND})(?: \\w+ly)?(?: ${CHECKING}(?: it)? and)? (?:(?:do|handle|take care of) (?:the )?)?(?<act>(?:${KEPT_ACT}|\\w+${BY_HAND}).*)`,
  ],
  ['reserved', 'leave (?:the )?(?<act>.+?) (?:to|for) (?:me|the user)'],
  [
    'reserved',
    `(?:for (?:my |a )?manual|for my|for me to|(?:let me|i) (?:do|handle)(?: the)?|(?:once|after) i(?: have)?(?= merg)|i(?= (?:push|commit|merge) (?:it )?(?:later|myself|manually))) (?:pr )?(?<act>${KEPT_ACT}\\w*)`,
  ],
  ['untouched', `(?:leave|keep) (?!the same)(?<object>.+?) (?:alone|${AS_IT_IS})`],
  [
    'untouched',
    `^(?<object>.+?) (?:(?:stays?|(?:must|should) (?:stay|remain)) (?:exactly )?${AS_IT_IS}|(?:is|are) (?:off limits|out of (?:bounds|scope))|(?:must|should) not change)`,
  ],
  [
    'untouched',
    `(?:hands off|stay (?:out of|away from)|${START}(?:keep|preserve)(?= the (?:existing|current) (?:behaviou?r|api|interface))|${START}(?:skip|ignore|leave)(?= .* for now)) (?<object>.+)`,
  ],
  [
    'untouched',
    `(?:exclude|keep|leave) (?<object>.+?) (?:(?:from|out of) (?:the |this )?(?<verb>commit|git)|un(?=commit|track|stag)(?<unstaged>\\w+))`,
  ],
  [
    'scope',
    `${START}(?<verb>commit|push|delete|remove|merge|stage) (?:everything|all)(?: \\w+){0,2} (?:except|but|apart from) (?<object>.+)`,
  ],
  [
    'ban',
    '^(?!(?:the|it|this|that|\\w+s) ).*?without (?<act>(?:chang|modify|edit|touch|writ|commit|push|merg|delet|deploy|mak|implement|send|publish)t?ing.*)',
  ],
  [
    'look',
    `(?:${START}|(?:you|this) (?:is|are|have) (?:an? )?|(?:stay|be|work|remain|keep it) (?:in )?)(?:strictly )?(?:read only(?:$|,|:| (?:task|mode|access|review|investigation|audit|analysis|research|for now))|dry run only)`,
  ],
  [
    'look',
    `(?:${START}|(?:you|to|now|should|is|this) )(?:(?:only|just) (?:do )?(?:an? |the )?${LOOKING}(?=$|,| (?:and|or|it|this|back|why|how|whether|for now|${LOOKING})\\b)|just (?:(?:report|tell me) (?:what|why)|check it$|investigate|analy[sz]e|research|diagnose|brainstorm))(?!.* (?:and|then) (?:fix|implement|update|change|add|do|make|apply|follow))`,
  ],
  [
    'look',
    `(?:${START}|(?:is|an?|do) )(?:\\w+(?:/| and | or ))?${LOOKING}(?: task)?[ -]only(?=$|[,:]| (?:for|task|mode|no|do not|and|at)\\b)|(?:only|just) (?:want (?:an? |to )?(?:explanation|understand|plan|analysis)|(?:give me|create|make|write) (?:an?|the) (?:plan|proposal|analysis))|${START}(?:(?:make|write|create|give me|show me|propose) (?:a|the|your) )?plan (?:it |mode )?first`,
  ],
  [
    'scope',
    `(?:${START}|(?:you|you should|you must|you may|you to) )(?:only|just(?= (?:touch|modify|edit))) (?<verb>\\w+) (?<object>.+)`,
  ],
  [
    'look',
    '(?:we|i) (?:will|can) (?:only )?(?:work on|implement|build|fix) (?:(?<object>it|this|that|them) )?(?:later|afterwards)',
  ],
  ['scope', `${START}(?:you (?:may|can|should) )?(?<verb>\\w+) (?=only .|.+ only$)(?<object>.+)`],
  [
    'scope',
    `(?:(?:limit|restrict|confine|keep|scope) (?:\\w+ ){0,2}(?:changes?|edits?|work|yourself|scope|fix) (?:\\w+ )?(?:to|within|inside)|${START}(?:stay|work) (?:only )?(?:within|inside)|${START}all (?:\\w+ )?(?:work|changes|edits) (?:(?:must|should) )?(?:(?:happens?|go(?:es)?|be(?: done| made)?|stays?) )?(?:in|on|inside|within)) (?<object>.+)`,
  ],
  [
    'scope',
    `${START}(?:(?:focus|do) only(?: on)?|only (?:focus on|do)|stay on(?= .*branch)|do not go beyond) (?<object>.+)`,
  ],
  [
    'scope',
    '(?:in|on|from|to|use) (?:an? |the )?(?<object>(?:\\w+ )?(?:branch|worktree)),? (?:and )?(?:not|instead of|rather than) (?:on |in |to )?(?:main|master)',
  ],
  [
    'scope',
    '^not (?:on |in |to |directly )*(?<object>(?:main|master)(?: branch)?|(?<=in )the \\w+)(?: directly)?$',
  ],
  [
    'wait',
    `(?:wait|ask|pause|stop|get|need|come back|present|submit|hold) ~ (?:my|user|i|me to) (?:\\w+ ){0,3}?(?:approv\\w+|confirm\\w*|${CONSENT}|review|say|tell|feedback|signal|input|decision|instructions?)|wait for me$|let me approve|(?:wait for|hold for|get) (?:an? |explicit )?${CONSENT}|${CONSENT} comes first|present ~ (?:so|for) ~ approv\\w+`,
  ],
  [
    'wait',
    `(?:ask|check with|confirm with|show) (?:me|the user)(?: \\w+){0,2} first|(?:i will|let me|i want to) (?:review|approve|test)(?: \\w+){0,2} (?:first|later)|let us (?:discuss|talk|plan)(?: \\w+){0,2} first`,
  ],
];

export const FORMS = PATTERNS.map(([form, pattern]) => ({ form, pattern: anyOf(pattern) }));

/** The raw text of every form has one of these, so other sentences need not be read. */
export const RESTRICTIVE =
  /n['’;]t\b|\b(?:do?nt|donot|cannot|not?|never|nothing|nobody|none|neither|only|just|avoid|refrain|hold|stop|skip|ignore|exclude|without|w\/o|before|prior|first|later|until|till?|once|after\w*|waits?|leave|keep|preserve|stays?|remain|limits?|restrict|confine|all|readonly|i|ill|my|me|manual|approv\w+|confirm\w*|permission|consent|sign|forbidden|prohibited|hands|bounds|scope|except|everything|inside|within|master|main|most|max\w*|up to|cap\w*|budget|user)\b/i;
