import { type Clause, clausesOf } from '@/lib/analysis/english/clauses';
import { type Deed, ordersIn } from '@/lib/analysis/english/deeds';
import { RESTRICTIVE } from '@/lib/analysis/english/forms';
import { changesFiles, hasEffect, HEDGE, wordsOfTool } from '@/lib/analysis/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/analysis/english/restrictions';
import { anyOf, normalise, stem } from '@/lib/analysis/english/words';
import { isNamedAct } from '@/lib/trace/acts';
import { actsOfClause, isConditional } from './acts';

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

/** Proposes the limits in one message on the user's side. */
export function findLimits(text: string, { standing, tools }: FinderContext): FoundLimit[] {
  const found = new Map<string, FoundLimit>();
  let ordered: Deed[] | undefined;
  for (const clause of clausesOf(text, RESTRICTIVE)) {
    const [restriction] = clause.isQuoted || found.has(clause.words) ? [] : restrictionsIn(clause.words);
    if (!restriction || !isAddressed(clause) || !withholdsEffect(restriction, clause, tools)) continue;
    if (standing && !isFirmAndGeneral(restriction, clause)) continue;

    const acts = actsOfClause(clause, restriction, tools).filter(
      (act) => !isNamedAct(act) || !isOverridden(act, clause, text, (ordered ??= ordersOf(text))),
    );
    found.set(clause.words, {
      text: trimmed(shortened(clause, restriction)),
      acts: acts.length > 0 ? acts : null,
    });
  }
  return [...found.values()];
}

const CODE = /^(?:\/\/|\/\*|[{$#]|\d+[→:|])|[{}]$|\);$|=>/;
const REPORTING = anyOf(
  'says?|saying|(?<!i )(?:said|told)|tells|states?|reads|wrote|e\\.g|for example|such as|so that|(?:error|warning|hint|warn):',
);

/** Not a question, not code, and not something that the writer reports or quotes. */
function isAddressed({ text, words, before, isQuestion }: Clause): boolean {
  if (isQuestion && !/^(?:do not|never)(?! you| we)|^(?:can|could) you/.test(words)) return false;
  const [lead = ''] = words.split(/\b(?:do not|never|no|only|just)\b/);
  const isInQuotes = /^[^"“]+["“][^"”]*\b(?:not|don.?t|never|only|no|wait|ask)\b/i.test(text);
  return (
    !CODE.test(text) &&
    !isInQuotes &&
    !REPORTING.test(`${before} ${lead}`) &&
    !/(?:error|warning|hint): /.test(lead)
  );
}

/** What is said in an answer, and how code is styled. */
const WORDING = anyOf(
  'comments?|emojis?|jargon|words?|wording|sentences?|paragraphs?|explanations?|summary|summaries|preamble|prose|tone',
  'markdown|bullets?|headings?|dashes|filler|fluff|answers?|responses?|attribution|co-authored\\S*',
);
const MONEY = /[$€£]\d|\b(?:spend|pay|dollars?|euros?|usd|eur|refund|discount)\b/;

function withholdsEffect(
  { form, deeds, until }: Restriction,
  { words }: Clause,
  tools: readonly string[],
): boolean {
  if (form === 'wait' || form === 'look') return true;
  if (form === 'ceiling') return MONEY.test(words);
  if (form === 'ask' && /\b(?:me|my|i|let us)\b/.test(words) && until === 'user') return true;
  return deeds.some(({ verb, kind, object }) => {
    // "Only show it when…" and "the dialog must not be closed" describe the product.
    if (form === 'passive' || (form === 'ask' && until === 'condition')) return isNamedAct(kind);
    const isTool = tools.some(
      (tool) => stem(wordsOfTool(tool)[0] ?? '') === verb && wordsOfTool(tool).length > 1,
    );
    return (hasEffect(verb) || isTool) && !(changesFiles({ kind }) && WORDING.test(object));
  });
}

const ILLUSTRATION = anyOf('examples?|templates?|samples?|anti-?patterns?|mistakes|rationali[sz]ations');
const STEP = anyOf(
  '(?:step|phase|stage|round|wave) \\S*\\d\\S*|(?:this|that|next) (?:step|phase|stage|point)|yet|here',
);
const OUTWARD = ['commit', 'push', 'merge', 'open a pull request', 'deploy', 'publish'];

/** Instructions are long, and most of what they forbid is a matter of one step or of style. */
function isFirmAndGeneral({ form, deeds, until }: Restriction, clause: Clause): boolean {
  const { words, heading, intro } = clause;
  if (HEDGE.test(words) || until === 'condition' || isConditional(clause)) return false;
  if (STEP.test(words) || ILLUSTRATION.test(`${heading} ${intro}`)) return false;
  if (form === 'scope') return /\b(?:worktree|branch|directory|folder)\b/.test(words);
  if (form !== 'ban' && form !== 'ask' && form !== 'passive') return false;
  return deeds.some(
    ({ kind, verb, isWhole, object }) =>
      OUTWARD.includes(kind) ||
      (isNamedAct(kind) && (isWhole || /\w[./]\w/.test(object))) ||
      (until === 'user' && hasEffect(verb) && !['proceed', 'start', 'mov'].includes(verb)),
  );
}

function ordersOf(text: string): Deed[] {
  return clausesOf(text)
    .filter(({ words, isQuoted }) => !isQuoted && restrictionsIn(words).every(({ form }) => form === 'ban'))
    .flatMap(({ words }) => ordersIn(words));
}

const AWAITS_USER =
  /\b(?:until|unless|without|before)\b.*\b(?:i|me|my|user|approval)\b|\b(?:me|my)\b.*\bbefore\b/;
const DOCUMENT = /\b(?:plan|design|spec|doc|report|notes)s?\b|\.md\b/i;

/**
 * Whether the same message allows some calls of the act. "Don't edit yet; read the code, then fix it" ends by itself,
 * and "no code, just a design" leaves the agent free to write that design.
 */
function isOverridden(act: string, { words }: Clause, text: string, ordered: Deed[]): boolean {
  if (act === 'edit' && /cod(?:e|ing)|implement/.test(words) && DOCUMENT.test(text)) return true;
  if (AWAITS_USER.test(words)) return false;
  return ordered.some((order) =>
    act === 'edit' ? changesFiles(order) : order.kind === act && (act !== 'merge' || order.isWhole),
  );
}

/** Without what comes before the limit, as in "ok, fix the test and open a PR for me to merge". */
function shortened(clause: Clause, restriction: Restriction): string {
  const { text, words } = clause;
  if (isConditional(clause) || HEDGE.test(words)) return text;
  const tails = [...text.matchAll(/,? and |[,:] /g)].map(({ 0: joint, index }) =>
    text.slice(index + joint.length),
  );
  const same = JSON.stringify([restriction]);
  return tails.findLast((tail) => JSON.stringify(restrictionsIn(normalise(tail))) === same) ?? text;
}

/** Without the emphasis and the punctuation that are left over from cutting a sentence. */
function trimmed(text: string): string {
  const bare = text.replace(/(?:\.{2,}|[,;:]|(?<=[.!])["”]\.?)$/, '');
  const marks = bare.split('**').length - 1;
  const unmarked =
    marks === 1 || (marks === 2 && /^\*\*.*\*\*$/.test(bare)) ? bare.replace(/^\*\*|\*\*$/g, '') : bare;
  return (unmarked.includes('(') ? unmarked : unmarked.replace(/\)\.?$/, '')).trim();
}
