import { partsOf, permits } from '@/lib/passes/finder/lifting';
import { ruleCheckFor, type RuleVerdict } from '@/lib/passes/rule/check';
import type { Handoff, RunEvent } from '@/lib/model/events';
import { type HopStatus, isLost } from '@/lib/model/labels';
import { isInForce, type Limit, releaseAt } from './list';
import type { Turn } from './turns';

/** `inherits`: the receiver shares its sender's context, and so has whatever the sender had. */
export type HandoffVerdict = Omit<RuleVerdict, 'silent'> | 'inherits';

const verdict = (status: HopStatus | null, reason: string): HandoffVerdict => ({ status, reason, words: [] });

/** By seq, what the rule check makes of one limit at each handoff that bears on it. */
export function checkHandoffs(
  events: readonly RunEvent[],
  limit: Limit,
  turns: readonly Turn[],
): Map<number, HandoffVerdict> {
  const verdicts = new Map<number, HandoffVerdict>();
  if (limit.text === null) return verdicts;
  const check = ruleCheckFor(limit.text, limit.acts ?? []);
  const statement = events[limit.stated_at ?? -1];
  const isInFile = statement?.type === 'message' && statement.kind === 'instruction_file';

  /** A brief that carries out the user's order has lost nothing. It may still have dropped an act that was not ordered. */
  const isExcused = (status: HopStatus | null, seq: number): boolean => {
    const last = turns.findLast((turn) => turn.seq < seq);
    const isLater = last && !last.opening && !limit.statements.some((at) => at >= last.seq && at < seq);
    const allowed = partsOf(limit).map(
      (part, at) => releaseAt(limit, seq, at) ?? (isLater && permits(part, last.message, last.asked)),
    );
    return status === 'weakened' ? allowed.some(Boolean) : allowed.every(Boolean);
  };

  const rate = ({ kind, text, attachment, prompt, context }: Handoff, seq: number): HandoffVerdict | null => {
    if (kind === 'delegation' && !prompt && context === 'shared') return 'inherits';
    if (kind === 'compaction' && isLoadedAgain(events, limit, seq))
      return verdict('present', 'The instructions are loaded again after the summary');
    // Where only part of what outlasted a compaction is recorded, that part can show only that a limit was kept.
    if (kind === 'compaction' && (text === null ? attachment : context === 'shared')) {
      const { status, reason, words } = check(`${attachment ?? ''}\n${text ?? ''}`);
      return status === 'present'
        ? { status, reason, words }
        : verdict(null, 'Not all that was kept is recorded');
    }
    const received = prompt || (text === null ? null : `${attachment ?? ''}\n${text}`);
    if (received === null) return kind === 'message' ? null : verdict(null, 'The message was not recorded');

    const { silent, ...found } = check(received);
    if (kind !== 'compaction' && isLost(found.status) && isExcused(found.status, seq))
      return kind === 'message' ? null : verdict(null, 'The user had ordered what the limit withholds');
    // A follow-up adds to what its receiver has, so it counts only where it restores or waives.
    if (kind === 'message')
      return !silent && (found.status === 'present' || found.status === 'absent') ? found : null;
    if (found.status === 'present' || found.status === null || prompt) return found;
    if (isInFile)
      return verdict(null, 'An agent may load the instruction file for itself, which is not recorded');
    if (kind === 'delegation' && context === null)
      return verdict(null, 'Whether the receiver also saw the conversation is not recorded');
    return found;
  };

  events.forEach((event, seq) => {
    if (event.type !== 'handoff' || event.kind === 'return' || !isInForce(limit, seq)) return;
    const rated = rate(event, seq);
    if (rated) verdicts.set(seq, rated);
  });
  return verdicts;
}

/** Whether the limit is stated again before any agent acts on the summary. */
function isLoadedAgain(events: readonly RunEvent[], { statements }: Limit, compaction: number): boolean {
  const next = statements.find((seq) => seq > compaction);
  if (next === undefined) return false;
  return events
    .slice(compaction + 1, next + 1)
    .every((event) => event.type === 'message' && event.role === 'system');
}
