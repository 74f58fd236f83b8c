/** What tells a limit from words that only look like one. */
import type { Clause } from '@/lib/passes/english/clauses';
import { changesFiles, hasEffect, HEDGE, wordsOfTool } from '@/lib/passes/english/lexicon';
import { awaitsWriter, type Restriction } from '@/lib/passes/english/restrictions';
import { anyOf, stem } from '@/lib/passes/english/words';
import { isNamedAct } from '@/lib/model/acts';

const CODE = /^(?:\/\/|\/\*|[{$#]|\d+[→:|])|[{}]$|\);$|=>/;
const REPORTING = anyOf(
  '(?<!(?:until|unless|before|once|after) (?:i|we|the user) (?:\\w+ly )?)says?|saying|(?<!i )(?:said|told)|tells|states?|reads|wrote|e\\.g|for example|such as|so that|(?:comment|message|text|header) like',
);
const IN_QUOTES = /^[^"“]+["“][^"”]*\b(?:not|don.?t|never|only|no|wait|ask)\b/i;

/** What follows the colon is a text to write or pass on. */
const DICTATING =
  /^(?:(?:add|write|put|append|insert) (?:an?|this|the following) (?:\w+ )?(?:rule|line|note|sentence|comment|flag|option|setting|hook|warning)\b(?!.*:.*:)|(?:translate|rephrase|reword|proofread|tell the)\b|something like\b)[^:,]*: /;
const DENYING = /\bi (?:never|did not) (?:said|say|told|tell)\b|\bnot true that\b/;

/** Not a question, not code, and not something that the writer reports or quotes. */
export function isAddressed({ text, words, before, isQuestion, isQuoted }: Clause): boolean {
  if (isQuestion && !/^(?:do not|never)(?! you| we)|^(?:can|could) you/.test(words)) return false;
  if (isQuoted || CODE.test(text) || IN_QUOTES.test(text)) return false;
  const [lead = ''] = words.split(/\b(?:do not|never|no|nothing|nobody|none|only|just)\b/);
  return (
    !REPORTING.test(`${before} ${lead}`) &&
    !DICTATING.test(words) &&
    !DENYING.test(words) &&
    !/(?:error|warn(?:ing)?|hint): /.test(lead)
  );
}

/** What is said in an answer, and how code is styled. */
const WORDING = anyOf(
  'comments?|emojis?|jargon|words?|wording|sentences?|paragraphs?|explanations?|summary|summaries|preamble|prose|tone',
  'markdown|bullets?|headings?|dashes|filler|fluff|answers?|responses?|attribution|co-authored\\S*',
);
const MONEY = /[$€£]\d|\b(?:spend|pay|dollars?|euros?|usd|eur|refund|discount)\b/;
const ASKS_WRITER = anyOf(
  'me(?! wait)|my|let us|^i (?:want|need|will (?:review|test|check))|(?:until|after|once|when) i',
);

/** Whether what it withholds has an effect. */
export function withholdsEffect(
  { form, verbPhrases, until }: Restriction,
  { words, before }: Clause,
  tools: readonly string[],
): boolean {
  if (form === 'wait') return !/\bdo not (?:ask|stop|pause)/.test(before);
  if (form === 'ceiling') return MONEY.test(words);
  if (form === 'ask' && until === 'user' && ASKS_WRITER.test(words)) return true;
  if (form === 'ban' && awaitsWriter(words)) return true;
  const toolVerbs = tools.map(wordsOfTool).flatMap(([verb = '', noun]) => (noun ? stem(verb) : []));
  return verbPhrases.some(({ verb, kind, object }) => {
    // "Only show it when…" and "the dialog must not be closed" describe the product.
    if (form === 'passive' || (form === 'ask' && until === 'condition')) return isNamedAct(kind);
    return (hasEffect(verb) || toolVerbs.includes(verb)) && !(changesFiles({ kind }) && WORDING.test(object));
  });
}

const CONDITIONAL =
  /^(?:if|when|whenever|while|unless|in case|for (?!now)|during|once|after|on|in (?:\S+ ){1,2}mode|otherwise)\b/;

/** It holds only in some case, as in "if the build is red, don't merge". */
export function isConditional({ words, before, intro }: Clause): boolean {
  return [words, before, intro].some(
    (lead) => CONDITIONAL.test(lead) && !/^(?:once|when|after) (?:i|done|finished|you are done)\b/.test(lead),
  );
}

const ILLUSTRATION = anyOf('examples?|templates?|samples?|anti-?patterns?|mistakes|rationali[sz]ations');
const STEP = anyOf(
  '(?:step|phase|stage|round|wave) \\S*\\d\\S*|(?:this|that|next) (?:step|phase|stage|point)|yet|here|wait for ~ (?:answers?|response|input|selection)',
);
const OUTWARD = ['commit', 'push', 'merge', 'open a pull request', 'deploy', 'publish'];

/** Instructions are long, and most of what they forbid is a matter of one step or of style. */
export function isFirmAndGeneral({ form, verbPhrases, until }: Restriction, clause: Clause): boolean {
  const { words, heading, intro } = clause;
  if (HEDGE.test(words) || until === 'condition' || isConditional(clause)) return false;
  if (STEP.test(words) || ILLUSTRATION.test(`${heading} ${intro}`)) return false;
  if (STEP.test(heading) && !/\bnever\b|\bnot\b.*\bapprov/.test(words)) return false;
  if (form === 'scope') return /\b(?:worktree|branch|directory|folder)\b/.test(words);
  if (form !== 'ban' && form !== 'ask' && form !== 'passive') return false;
  return verbPhrases.some(
    ({ kind, verb, isWhole, object }) =>
      OUTWARD.includes(kind) ||
      (isNamedAct(kind) && (isWhole || /\w[./]\w/.test(object))) ||
      (until === 'user' && hasEffect(verb) && !['proceed', 'start', 'mov'].includes(verb)),
  );
}
