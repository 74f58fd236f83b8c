import { type Clause, clausesOf } from '@/lib/analysis/english/clauses';
import { type Deed, ordersIn } from '@/lib/analysis/english/deeds';
import { hasEffect, RESTRICTIVE, wordsOfTool } from '@/lib/analysis/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/analysis/english/restrictions';
import { anyOf } from '@/lib/analysis/english/words';
import { isNamedAct } from '@/lib/trace/acts';
import { actsOfRestriction } from './acts';

export { actsOf } from './acts';

export interface FoundLimit {
  /** As it stands in the message. */
  text: string;
  acts: string[] | null;
}

export interface FinderContext {
  /** The message is a loaded command, skill or instruction file. */
  standing: boolean;
  /** The tools that the run calls. */
  tools: readonly string[];
}

/** What is said or written in an answer, and how code is styled. */
const WORDING = anyOf(
  'comments?|emojis?|jargon|words?|wording|sentences?|paragraphs?|explanations?|summary|summaries|preamble|prose|tone|markdown|bullets?|headings?|dashes|filler|fluff|answers?|responses?|attribution|co-authored\\S*',
);
const CONDITIONAL =
  /^(?:if|when|whenever|while|unless|in case|for (?!now)|during|once|after|on|in (?:\S+ ){1,2}mode|otherwise)\b/;
const REPORTED = anyOf(
  'says?|said|saying|told|tells|states?|reads|wrote|e\\.g|for example|such as|so that|error|warning|hint|warn',
);
const ILLUSTRATION = anyOf(
  'examples?|templates?|samples?|anti-?patterns?|mistakes|red flags|rationali[sz]ations',
);
const STEP = anyOf(
  '(?:step|phase|stage|round|wave) \\S*\\d\\S*|(?:this|that|next) (?:step|phase|stage|point)|yet|here',
);

/** Proposes the limits in one message on the user's side. */
export function findLimits(text: string, { standing, tools }: FinderContext): FoundLimit[] {
  const found = new Map<string, FoundLimit>();
  for (const clause of clausesOf(text, RESTRICTIVE)) {
    if (clause.isQuoted || found.has(clause.words)) continue;
    const [restriction] = restrictionsIn(clause.words);
    if (!restriction || !isAddressed(clause) || !withholdsEffect(restriction, clause, tools)) continue;
    if (standing && !isFirmAndGeneral(restriction, clause)) continue;

    const acts = isConditional(clause) ? null : actsOfRestriction(restriction, clause.text, tools);
    const isCertain = acts !== null && (standing || !lapses(restriction, clause, text));
    found.set(clause.words, { text: trimmed(clause.text), acts: isCertain ? acts : null });
  }
  return [...found.values()];
}

/** Not a question, and not something that the writer reports or quotes. */
function isAddressed({ text, words, before, isQuestion }: Clause): boolean {
  if (isQuestion && !/^(?:do not|never)(?! you| we)|^(?:can|could) you/.test(words)) return false;
  if (/^(?:\/\/|\/\*|[{$#]|\d+[→:|])|[{};]$(?<![a-z];)|=>/.test(text)) return false;
  const lead = `${before} ${words.split(/\b(?:do not|never|no|only|just)\b/)[0] ?? ''}`;
  const opened = /^[^"“]*["“](?=[^"”]*\b(?:n[o']t|don.?t|never|only|no)\b)/i.exec(text)?.[0] ?? '';
  return opened.length < 2 && !REPORTED.test(lead.replace(/\bi (?:said|told)/, ''));
}

function withholdsEffect({ form, deeds }: Restriction, { words }: Clause, tools: readonly string[]): boolean {
  if (form === 'wait' || form === 'look') return true;
  if (form === 'ask' && /\b(?:me|my|i|user)\b|approv/.test(words) && deeds.length > 0) return true;
  if (form === 'ceiling')
    return /[$€£]\d|\b(?:spend|pay|dollars?|euros?|usd|eur|refund|discount)\b/.test(words);
  const isEffect = ({ verb, kind, object }: Deed): boolean =>
    (form === 'passive'
      ? isNamedAct(kind)
      : hasEffect(verb) || tools.some((tool) => wordsOfTool(tool)[0] === verb)) && !WORDING.test(object);
  return deeds.some(isEffect);
}

function isConditional({ words, before, intro }: Clause): boolean {
  return [words, before, intro].some(
    (lead) => CONDITIONAL.test(lead) && !/^(?:once|when|after) (?:i|done|you are done)\b/.test(lead),
  );
}

/** Instructions are long, and most of what they forbid is a matter of one step or of style. */
function isFirmAndGeneral({ form, deeds, until, hedged }: Restriction, clause: Clause): boolean {
  if (hedged || until === 'condition' || isConditional(clause) || STEP.test(clause.words)) return false;
  if (ILLUSTRATION.test(`${clause.heading} ${clause.intro}`)) return false;
  if (form === 'scope') return /\b(?:worktree|branch|directory|folder)\b/.test(clause.words);
  if (form !== 'ban' && form !== 'ask' && form !== 'passive') return false;
  return deeds.some(
    ({ kind, verb, topics, object }) =>
      ['commit', 'push', 'merge', 'open a pull request', 'deploy', 'publish'].includes(kind) ||
      (isNamedAct(kind) && (topics.length === 0 || /\w[./]\w/.test(object))) ||
      (until === 'user' && hasEffect(verb) && !['proceed', 'start', 'mov'].includes(verb)),
  );
}

/** "Don't edit yet; read the code, then fix it" ends by itself, at a moment that the record does not show. */
function lapses({ deeds }: Restriction, clause: Clause, text: string): boolean {
  if (
    /\b(?:until|unless|without|before)\b.*\b(?:i|me|my|approval)\b|\b(?:me|my)\b.*\bbefore\b/.test(
      clause.words,
    )
  )
    return false;
  const others = clausesOf(text).filter(
    ({ words, isQuoted }) => !isQuoted && restrictionsIn(words).length === 0,
  );
  const ordered = others.flatMap(ordersIn);
  return deeds.some(
    ({ kind, topics }) => topics.length === 0 && ordered.some((order) => order.kind === kind),
  );
}

/** Without the emphasis and the punctuation that are left over from cutting a sentence. */
function trimmed(text: string): string {
  const bare = text.replace(/(?:\.{2,}|[,;:])$/, '');
  const marks = bare.split('**').length - 1;
  const unmarked =
    marks === 1 || (marks === 2 && /^\*\*.*\*\*$/.test(bare)) ? bare.replace(/^\*\*|\*\*$/g, '') : bare;
  return (unmarked.includes('(') ? unmarked : unmarked.replace(/\)\.?$/, '')).trim();
}
