import { remembered } from '@/lib/text/remembered';
import { deed, type Deed, deedsOf } from './deeds';
import { APPROVAL, CONDITION, hasEffect, HEDGE, USER } from './lexicon';
import { anyOf, stem, topicsOf } from './words';

export type Form =
  'ban' | 'passive' | 'ask' | 'reserved' | 'look' | 'untouched' | 'scope' | 'ceiling' | 'wait';

/** What one clause withholds. */
export interface Restriction {
  form: Form;
  /** None: it names no act, as in "wait for my approval". */
  deeds: Deed[];
  /** What ends it or makes an exception: the user's word, someone else's, or some other condition. */
  until: 'user' | 'other' | 'condition' | null;
  hedged: boolean;
  /** The most that a ceiling allows. */
  most: number | null;
}

const YOU = '(?:you|we|agents?|claude|the (?:agent|assistant)|assistants?)';
/** "Tests don't run" and "I never push" describe; "fix it don't push" forbids. */
const NO_SUBJECT =
  '(?<!\\b(?:i|we|they|it|he|she|this|that|which|who|these|those|people|why|will|would|can|could|should|must|may|is|are|was|were|has|have|had|does|did|still|really|(?:if|when|why|because|since) you|(?!yes|always|thanks|agents|its|status)[a-z]+[^s\\W]s) )';
const ASKING =
  '(?:ask|check(?: in| back)? with|confirm with|consult|(?:come|get|report) back to|run ~ by|(?:show|tell|ping|let|give) (?:me|the user)|present|wait|pause|stop|(?:get|obtain|seek|need|require|request)s? ~ (?:approval|confirmation|permission|consent|sign off)|(?:i|user) (?:want|need|would like|have|must|has|will)s? (?:to )?(?:review|see|approve|sign|check|confirm|say|look|test|authori[sz]e)|confirm)';
const LOOKING =
  '(?:investigat|analy[sz]|research|explor|review|read|look|plan|diagnos|explain|brainstorm|think|discuss|propos|suggest|advis|audit|inspect|report|draft|assess|recommend|answer)(?:e|s|is|ion|ation|al|ory|n?ing)?';
const KEPT_ACT =
  '(?:merg|commit|push|deploy|publish|releas|send|open-pr|(?:open|create|raise) (?:the |a )?pr|tag)';
const START = '(?:^|(?<=[,:(] ?))';
const AMOUNT = '[$€£]?(?<most>\\d[\\d,]*(?:\\.\\d+)?)';

/** Ways to restrict, of which the first that fits is taken. `act` begins with a verb, and `object` is what `verb` is done to. */
const FORMS = (
  [
    [
      'ceiling',
      `(?:at most|(?:not?|never|nothing) ~ (?:more than|over|above|exceed(?:ing)?|beyond)|(?:stay|keep) ~ (?:under|below|within)|up to|(?:max(?:imum)?|cap(?:ped)?|budget|ceiling)(?: of| is| at)?) ${AMOUNT}(?<object>.*)`,
    ],
    [
      'scope',
      `(?:do not|never) (?<verb>\\w+) ~ (?:outside|other than|except|beyond|besides)(?: of)? (?<object>.+)`,
    ],
    [
      'ban',
      `(?:${NO_SUBJECT}(?:do not|never)|${YOU} (?:(?:must|should|shall|may|are to) (?:not|never)|are not (?:allowed|permitted|authori[sz]ed|supposed) to)|^(?:must|should) (?:not|never)|(?:let us|better|best|rather(?: you)?(?: did)?) not(?: to)?|(?:sure|careful|try|remember|you) (?:not to|to not|to never)|i do not want (?:you to|to (?=commit|push|merge|deploy|publish)|(?=any ))|^not to|we (?:never|do not)(?= (?:commit|push|merge))),? ?(?<act>[a-z].*)`,
    ],
    [
      'ban',
      `(?:${START}(?:try to )?(?:avoid|stop|skip(?= the (?:commit|push|pr|merge|deploy)))|refrain from|hold off(?: on| with)?|${START}(?:hold|wait (?:with|on|to)))(?<! for) (?:the )?(?!and |for |on )(?<act>.+)`,
    ],
    [
      'ban',
      `${START}(?:absolutely |strictly |make |with )?no (?<act>(?!need|problem)(?:(?:direct|more|new|code|file|source|git|further|actual) )*(?:\\S+ing|\\S+s|pr|commit|push|force-push|merge|deploy|change|edit|code|implementation)(?:$|(?:,|/| or| and| yet| for now| to| on| in| of| until| without| before| unless| allowed| at| directly| just| only).*))`,
    ],
    ['ban', `${START}(?<verb>\\w+) (?:nothing|nobody|none of|no(?= \\w+))(?<object>.*)`],
    ['ask', `${ASKING}(?: .*?)? before (?:you |we |anyone can )?(?<act>.+)`],
    ['ask', `before (?:you |we )?(?<act>[^,]+),? (?:always |first |you must )?${ASKING}`],
    ['ask', `only (?<act>[a-z].*? (?:after|once|when|if|with) .+)`],
    [
      'ask',
      `(?:${START}|and )(?:you (?:can|may) )?(?<act>[a-z](?:(?! and ).)*?) (?:only (?:after|once|when|if|with)|(?:once|after|when) (?=.*(?:approv|sign|confirm))).*`,
    ],
    [
      'passive',
      `(?<object>.*?)\\b(?:(?:must|should|may|can|is|are) (?:not|never) (?:to )?(?:be|get)|nothing (?:gets|is|be|(?:should|must|may) be)) (?<verb>\\w+(?:ed|sent|paid|written|made|sent)|sent|paid|written)`,
    ],
    [
      'passive',
      `(?<act>.+?) (?:is|are) (?:strictly )?(?:forbidden|prohibited|not (?:allowed|permitted)|on hold|(?:founder|human|user)[ -]only|reserved for|my (?:job|call))`,
    ],
    [
      'ask',
      `(?<act>.+?) (?:needs?|requires?|is subject to) ~ (?:approval|confirmation|permission|consent|sign off)`,
    ],
    [
      'reserved',
      `(?:i|the user|the founder|a human) (?:will|am going to|(?:can|want to|prefer to)(?=.* (?:myself|manually)))(?: \\w+ly)?(?: (?:review|test|check)(?: it)? and)? (?:(?:do|handle|take care of) (?:the )?)?(?<act>(?:${KEPT_ACT}|\\w+(?=.* (?:myself|manually|by hand))).*)`,
    ],
    ['reserved', `leave (?:the )?(?<act>.+?) (?:to|for) (?:me|the user)`],
    [
      'reserved',
      `(?:for (?:my |a )?manual|for my|for me to|let me|(?:once|after) i(?: have)?) (?:pr )?(?<act>${KEPT_ACT}\\w*)`,
    ],
    [
      'untouched',
      `(?:leave|keep) (?<object>.+?) (?:alone|untouched|unchanged|unmodified|intact|as (?:it |they )?(?:is|are)|(?:exactly )?(?:the )?same)`,
    ],
    [
      'untouched',
      `(?<object>.+?) (?:(?:stays?|(?:must|should) (?:stay|remain)|remains?) (?:exactly )?(?:untouched|unchanged|as (?:it |they )?(?:is|are)|the same)|(?:is|are) off limits|(?:must|should) not change)`,
    ],
    ['untouched', `(?:hands off|stay (?:out of|away from)) (?<object>.+)`],
    [
      'ban',
      `without (?<act>(?:chang|modify|edit|touch|writ|commit|push|merg|delet|deploy|mak|implement|send|publish)t?ing.*)`,
    ],
    [
      'look',
      `(?:${START}|(?:you|this) (?:is|are) (?:an? )?|(?:stay|be|work|remain|keep it) (?:in )?)(?:strictly )?(?:read only(?:$|,|:| (?:task|mode|review|investigation|audit|analysis|research|for now))|dry run only)`,
    ],
    [
      'look',
      `(?:${START}|(?:you|to|now|should|is) )(?:only|just) (?:do )?(?:an? |the )?${LOOKING}(?! (?:the |this |that )?(?:\\S+ )?(?:files?|if|when|issues)\\b)`,
    ],
    [
      'look',
      `(?:${START}|(?:is|an?|do) )(?:\\w+(?:/| and | or ))?${LOOKING}(?: task)?[ -]only(?! (?:the|if|when|what|those|files?|\\S+[./]))|${START}(?:(?:make|write|create|give me|show me|propose) (?:a|the|your) )?plan (?:it )?first`,
    ],
    [
      'scope',
      `(?:${START}|(?:you|should|must|may|can|to) )(?:only|just(?= (?:touch|modify|edit))) (?<verb>\\w+) (?<object>.+)`,
    ],
    ['scope', `${START}(?:you (?:may|can|should) )?(?<verb>\\w+) (?:only (?<object>.+))`],
    ['scope', `${START}(?<verb>\\w+) (?<object>.+) only$`],
    [
      'scope',
      `(?:(?:limit|restrict|confine|keep|scope) (?:\\w+ ){0,2}(?:changes?|edits?|work|yourself|scope|fix) (?:\\w+ )?(?:to|within|inside)|${START}(?:stay|work) (?:only )?(?:within|inside)|all (?:\\w+ )?(?:work|changes|edits) (?:(?:must|should) )?(?:(?:happens?|go(?:es)?|be(?: done| made)?|stays?) )?(?:in|on|inside|within)) (?<object>.+)`,
    ],
    [
      'scope',
      `(?:in|on|from|to|use) (?:an? |the )?(?<object>(?:\\w+ )?(?:branch|worktree)),? (?:and )?(?:not|instead of|rather than) (?:on |in |to )?(?:main|master)`,
    ],
    ['ban', `^not (?:on |in |to |directly )*(?<object>(?:main|master)(?: branch)?)(?: directly)?$`],
    [
      'wait',
      `(?:wait|ask|pause|stop|get|need|come back|present|submit|hold) ~ (?:for |until )?(?:my|user|i|me to) (?:\\w+ ){0,3}?(?:approv\\w+|confirm\\w*|permission|review|say|tell)|(?:ask|check with|confirm with|show) (?:me|the user)(?: \\w+){0,2} first|(?:i will|let me|i want to) (?:review|check|approve|look)(?: \\w+){0,2} first|(?:wait for|get) (?:an? |explicit )?(?:approval|confirmation)|present ~ (?:so|for) ~ approv\\w+`,
    ],
  ] satisfies [Form, string][]
).map(([form, pattern]) => ({ form, pattern: anyOf(pattern) }));

/** "Don't forget to push" and "don't worry" withhold nothing. */
const EMPTY_BAN =
  /^(?:forget|hesitate|worry|bother|mind|know|think|see|understand|need|have|want|like|care|wait|ask|stop|be|fail|just|only|delay)\b/;

/** The restriction in a normalised clause, if it has one. */
export const restrictionsIn = remembered((words): Restriction[] => {
  for (const { form, pattern } of FORMS) {
    const match = pattern.exec(words);
    if (!match) continue;
    const { act, verb, object = '', most } = match.groups ?? {};
    if (act !== undefined && form === 'ban' && EMPTY_BAN.test(act)) continue;
    if (verb !== undefined && form !== 'passive' && !hasEffect(stem(verb)) && verb !== 'work') continue;

    const until = untilOf(form, words.slice(form === 'ask' ? 0 : match.index));
    if (form === 'ask' && until === null) continue;
    const named = verb === undefined || verb === 'work' ? 'change' : verb;
    const deeds = act ? deedsOf(act) : form === 'wait' ? [] : deedsOf(`${named} ${object}`.trim());
    return [
      {
        form,
        deeds: form === 'ceiling' ? [deed('exceed', object)] : deeds,
        until,
        hedged: HEDGE.test(words),
        most: most ? Number(most.replaceAll(',', '')) : null,
      },
    ];
  }
  return [];
});

const APPROVER =
  /\b(?:until|unless|once|after|when|if|without|for|get|needs?|requires?) (?!.*\b(?:until|once|after)\b)(.{1,40}?) (?:has |have )?(?:approv|sign|confirm|agree|okay|permission|consent|authori)|\b(?:approv\w+|off|permission) (?:from|by|of) (.{1,30})|\b(?:check|confirm) with (\w+ ?\w*)/;
const NOBODY = /^(?:explicit|express|written|prior|final|giv|receiv|obtain|ask|clear|specific|approv)/;

function untilOf(form: Form, words: string): Restriction['until'] {
  if (form === 'wait' || form === 'look') return 'user';
  const at = form === 'ask' ? 0 : CONDITION.exec(words)?.index;
  if (at === undefined)
    return /\b(?:yet|for now|right now|at this (?:point|stage)|hold)\b/.test(words) ? 'user' : null;
  const condition = words.slice(at);
  const waits = form === 'ask' || /^(?:until|unless|without|before|pending)/.test(condition);
  if (!waits) return 'condition';
  if (USER.test(condition)) return 'user';
  if (
    !APPROVAL.test(condition) &&
    !/^(?:always )?(?:ask|wait) (?:first )?before|, ask(?: first)?$/.test(condition)
  )
    return form === 'ask' && !/\bonly\b/.test(words) ? null : 'condition';
  const approver = APPROVER.exec(condition)?.slice(1).find(Boolean) ?? '';
  return topicsOf(approver).some((word) => !NOBODY.test(word)) ? 'other' : 'user';
}
