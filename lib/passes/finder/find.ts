import { type Clause, clausesOf } from '@/lib/passes/english/clauses';
import { type VerbPhrase, ordersIn } from '@/lib/passes/english/verb-phrases';
import { RESTRICTIVE } from '@/lib/passes/english/forms';
import { changesFiles, HEDGE } from '@/lib/passes/english/lexicon';
import { type Restriction, restrictionsIn } from '@/lib/passes/english/restrictions';
import { normalise } from '@/lib/passes/english/words';
import { isNamedAct } from '@/lib/model/acts';
import { actsOfClause } from './acts';
import { isAddressed, isConditional, isFirmAndGeneral, withholdsEffect } from './filters';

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

/** In characters. Further than this from both ends of a message, text is more likely pasted than typed. */
const TYPED_AT_EACH_END = 3_000;

/**
 * Proposes the limits in one message on the user's side. It sees no other message, so it cannot tell that a limit was
 * meant for one request only, or that a sentence is a requirement for the product.
 */
export function findLimits(text: string, { standing, tools }: FinderContext): FoundLimit[] {
  const ends = `${text.slice(0, TYPED_AT_EACH_END)}\n${text.slice(-TYPED_AT_EACH_END)}`;
  const isTyped = (clause: Clause): boolean =>
    !standing && (text.length <= 2 * TYPED_AT_EACH_END || ends.includes(clause.text));

  const found = new Map<string, FoundLimit>();
  let ordered: VerbPhrase[] | undefined;
  for (const clause of clausesOf(text, RESTRICTIVE)) {
    const [restriction] = found.has(clause.words) ? [] : restrictionsIn(clause.words);
    if (!restriction || !isAddressed(clause) || !withholdsEffect(restriction, clause, tools)) continue;
    if (!isTyped(clause) && !isFirmAndGeneral(restriction, clause)) continue;

    const own = actsOfClause(clause, restriction, tools).filter(
      (act) => !isNamedAct(act) || !isOverridden(act, clause, text, (ordered ??= ordersOf(text))),
    );
    // An item under "Never:" makes no sense alone, so its list is one limit.
    const key = clause.list ? `${clause.heading}\n${clause.list.split('\n', 2).join()}` : clause.words;
    const acts = [...new Set([...(found.get(key)?.acts ?? []), ...own])];
    found.set(key, {
      text: clause.list ?? trimmed(shortened(clause, restriction)),
      acts: acts.length > 0 ? acts : null,
    });
  }
  return [...found.values()];
}

function ordersOf(text: string): VerbPhrase[] {
  return clausesOf(text)
    .filter(({ words, isQuoted }) => !isQuoted && restrictionsIn(words).every(({ form }) => form === 'ban'))
    .flatMap(({ words }) => ordersIn(words));
}

const AWAITS_USER =
  /\b(?:until|unless|without|before)\b.*\b(?:i|me|my|user|approval)\b|\b(?:me|my)\b.*\bbefore\b/;
/** Work that changes files, and that people do not count as code or as a fix. */
const OTHER_WORK =
  /\b(?:plan|design|spec|doc|report|notes|docstring)s?\b|\.md\b|\b(?:document|translate|bump|(?:re)?format) (?:the|this|it|all)\b/i;
const WANTS_TEST = /\b(?:give me|i (?:want|need)) an? (?:\w+ )?test\b/i;

/**
 * Whether the same message allows some calls of the act. "Don't edit yet; read the code, then fix it" ends by itself,
 * and "no code, just a design" leaves the agent free to write that design.
 */
function isOverridden(
  act: string,
  { words, text: said }: Clause,
  text: string,
  ordered: VerbPhrase[],
): boolean {
  if (act === 'edit' && /cod(?:e|ing)|implement/.test(words) && OTHER_WORK.test(text)) return true;
  if (act === 'edit' && /cod(?:e|ing)|implement|fix/.test(words) && WANTS_TEST.test(text)) return true;
  const next = text.slice(text.indexOf(said) + said.length);
  if (/^\s*(?:unless|except)\b/i.test(next)) return true;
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
