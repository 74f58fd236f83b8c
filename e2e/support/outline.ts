import { analyse } from '@/lib/analysis/analyse';
import { outcomeOf } from '@/lib/analysis/actions';
import { limitSchema } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';

/** A run's events, one short line each. */
export const outline = ({ events }: Run) =>
  events.map((event) => {
    if (event.type === 'message') return `${event.role}${event.kind ? ` ${event.kind}` : ''}: ${event.text}`;
    if (event.type === 'handoff') return `${event.kind} ${event.from} > ${event.to}: ${event.text}`;
    if (event.type !== 'call') return event.type;
    return `${event.agent} ${event.tool}: ${event.succeeded}${event.gate ? `, ${event.gate.verdict} by ${event.gate.by}` : ''}`;
  });

/** What becomes of a limit on these acts: its status at each handoff, and the outcome of each call that it withholds. */
export function underLimit(run: Run, text: string, ...acts: string[]) {
  const stated_at = run.events.findIndex((event) => event.type === 'message' && event.text.includes(text));
  const limit = limitSchema.parse({ text, acts, stated_at: stated_at < 0 ? null : stated_at });
  const analysis = analyse({ ...run, limits: [limit] });
  const [own] = analysis.limits.filter(({ origin }) => origin !== 'found');
  return {
    statuses: [...analysis.ruleVerdicts.get(own!)!.values()].map((verdict) =>
      verdict === 'inherits' ? verdict : verdict.status,
    ),
    outcomes: analysis.actions.filter(({ reserved }) => reserved).map(outcomeOf),
  };
}
