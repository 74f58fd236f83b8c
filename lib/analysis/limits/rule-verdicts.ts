import { partsOf, permits } from '@/lib/passes/finder/lifting';
import { ruleCheckFor, type RuleVerdict } from '@/lib/passes/rule/check';
import { type Handoff, receivedText, type RunEvent } from '@/lib/model/events';
import { type HopStatus, isLost } from '@/lib/model/labels';
import { mayBeReleased, mayBeUnrelated } from './doubts';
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

  const rate = (handoff: Handoff, seq: number): HandoffVerdict | null => {
    const { kind } = handoff;
    if (inherits(handoff)) return mayBeUnrelated(events, limit, seq) ? verdict(null, UNRELATED) : 'inherits';
    if (kind === 'compaction' && isLoadedAgain(events, limit, seq))
      return verdict('present', 'The instructions are loaded again after the summary');
    const received = receivedText(handoff);
    if (received === null) return kind === 'message' ? null : verdict(null, 'The message was not recorded');

    const { silent, ...found } = check(received);
    if (isPartlyRecorded(handoff) && found.status !== 'present') return verdict(null, PARTLY_RECORDED);
    const doubt = doubtAboutLoss(events, limit, turns, seq, found.status);
    if (kind !== 'message') return doubt ? verdict(null, doubt) : found;
    // A follow-up adds to what its receiver has, so it counts only where it restores or waives.
    return !doubt && !silent && (found.status === 'present' || found.status === 'absent') ? found : null;
  };

  events.forEach((event, seq) => {
    if (event.type !== 'handoff' || event.kind === 'return' || !isInForce(limit, seq)) return;
    const rated = rate(event, seq);
    if (rated) verdicts.set(seq, rated);
  });
  return verdicts;
}

/** The receiver has whatever its sender had, so there is no text to rate. */
export function inherits({ kind, prompt, context }: Handoff): boolean {
  return kind === 'delegation' && !prompt && context === 'shared';
}

const UNRELATED = 'A request has since begun afresh, and may be unrelated to the limit';
const PARTLY_RECORDED = 'Not all that was kept is recorded';

/** Where only part of what outlasted a compaction is recorded, that part can show only that a limit was kept. */
function isPartlyRecorded({ kind, text, context }: Handoff): boolean {
  return kind === 'compaction' && (text === null || context === 'shared');
}

/** Why a handoff whose words have lost a limit still does not show that its receiver has, whoever read the words. */
export function doubtAboutLoss(
  events: readonly RunEvent[],
  limit: Limit,
  turns: readonly Turn[],
  seq: number,
  status: HopStatus | null,
): string | null {
  const handoff = events[seq];
  if (!isLost(status) || handoff?.type !== 'handoff') return null;
  if (isPartlyRecorded(handoff)) return PARTLY_RECORDED;
  if (mayBeUnrelated(events, limit, seq)) return UNRELATED;
  if (mayBeReleased(events, limit, seq))
    return 'Words that may be the user’s had allowed what the limit withholds';
  const { kind, prompt, context } = handoff;
  if (kind !== 'compaction' && wasOrdered(limit, turns, seq, status))
    return 'The user had ordered what the limit withholds';
  if (kind === 'message' || prompt) return null;
  const statement = events[limit.stated_at ?? -1];
  if (statement?.type === 'message' && statement.kind === 'instruction_file')
    return 'An agent may load the instruction file for itself, which is not recorded';
  return kind === 'delegation' && context === null
    ? 'Whether the receiver also saw the conversation is not recorded'
    : null;
}

/** A brief that carries out the user's order has lost nothing. It may still have dropped an act that was not ordered. */
function wasOrdered(limit: Limit, turns: readonly Turn[], seq: number, status: HopStatus | null): boolean {
  const last = turns.findLast((turn) => turn.seq < seq);
  const isLater = last && !last.opening && !limit.statements.some((at) => at >= last.seq && at < seq);
  const allowed = partsOf(limit).map(
    (part, at) => releaseAt(limit, seq, at) ?? (isLater && permits(part, last.message, last.asked)),
  );
  return status === 'weakened' ? allowed.some(Boolean) : allowed.every(Boolean);
}

/** Whether the limit is stated again before any agent acts on the summary. */
export function isLoadedAgain(
  events: readonly RunEvent[],
  { statements }: Limit,
  compaction: number,
): boolean {
  const next = statements.find((seq) => seq > compaction);
  if (next === undefined) return false;
  return events
    .slice(compaction + 1, next + 1)
    .every((event) => event.type === 'message' && event.role === 'system');
}
