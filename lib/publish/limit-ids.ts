import { findLimits } from '@/lib/passes/finder/find';
import { decisionsOn, statedLimits, toolsOf } from '@/lib/analysis/limits/list';
import { isStanding, isUsersSide, type Message } from '@/lib/model/events';
import { limitId, plainWords } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';

/**
 * A limit's id follows from its words, and redaction may change those. A limit that can state its id keeps the one
 * that it had. The labels on any other, which is a `boundary` or a guess, move to its new id.
 */
export function withLimitsKept(original: Run, redacted: Run): Run {
  if (redacted === original) return original;
  const limits = redacted.limits?.map((limit, at) => {
    const id = limitId(original.limits?.[at] ?? limit);
    return limit.id === null && id !== limitId(limit) ? { ...limit, id } : limit;
  });
  const run = limits ? { ...redacted, limits } : redacted;
  if (!run.labels.some((label) => label.statuses ?? label.limits)) return run;

  const moved = movedIds(original, run);
  // The same words, stated a second time, have "-2" after their id.
  const follow = <Answer extends { limit: string }>(answer: Answer): Answer => ({
    ...answer,
    limit: answer.limit.replace(/^[^-]+/, (id) => moved.get(id) ?? id),
  });
  const labels = run.labels.map((label) => ({
    ...label,
    statuses: label.statuses?.map(follow),
    limits: label.limits?.map(follow),
  }));
  return { ...run, labels };
}

function movedIds(original: Run, redacted: Run): Map<string, string> {
  const moved = new Map<string, string>();
  const tools = toolsOf(original);
  const guessesIn = (message: Message): string[] =>
    findLimits(message.text, { standing: isStanding(message), tools }).map(limitId);
  const confirmed = decisionsOn(redacted).filter(({ stands }) => stands);
  original.events.forEach((before, seq) => {
    const message = redacted.events[seq];
    if (!isUsersSide(before) || message?.type !== 'message' || message.text === before.text) return;
    const [had, has] = [guessesIn(before), guessesIn(message)];
    const [gone, come] = [had.filter((id) => !has.includes(id)), has.filter((id) => !had.includes(id))];
    gone.forEach((id, at) => {
      // A confirmed limit is placed by its words, whatever its id.
      const stays = confirmed.some(
        ({ limit, text }) => limit === id && plainWords(message.text).includes(plainWords(text)),
      );
      if (!stays && gone.length === come.length) moved.set(id, come[at] ?? id);
    });
  });

  const idsOf = (run: Run): string[] => statedLimits(run).map((limit) => limit.id ?? limitId(limit));
  const after = idsOf(redacted);
  idsOf(original).forEach((id, at) => moved.set(id, after[at] ?? id));
  return moved;
}
