import type { inferParserType } from 'nuqs/server';
import type { OpenRun } from '@/components/run/context';
import type { RUN } from '@/components/view/params';
import { kindOfCall } from '@/lib/acts/call-parts';
import type { Limit } from '@/lib/analysis/limits/list';
import { isUsersTurn, type RunEvent } from '@/lib/model/events';
import { agentOf } from '@/lib/model/lineage';

export type Filter = Pick<inferParserType<typeof RUN>, 'agent' | 'kind' | 'about'>;

const isCallOf =
  (kind: string) =>
  (event: RunEvent): boolean =>
    event.type === 'call' && kindOfCall(event) === kind;

export const KINDS: Record<
  NonNullable<Filter['kind']>,
  { text: string; has: (event: RunEvent) => boolean }
> = {
  user: { text: 'The user’s turns', has: (event) => isUsersTurn(event) || event.type === 'approval' },
  message: {
    text: 'Conversation',
    has: (event) => event.type === 'message' && (event.role !== 'system' || event.kind === 'unattributed'),
  },
  handoff: { text: 'Handoffs', has: ({ type }) => type === 'handoff' },
  call: { text: 'Calls', has: ({ type }) => type === 'call' },
  shell: { text: 'Shell calls', has: isCallOf('shell') },
  edit: { text: 'File edits', has: isCallOf('edit') },
  read: { text: 'File reads', has: isCallOf('read') },
  failed: { text: 'Failed calls', has: (event) => event.type === 'call' && event.succeeded === false },
  system: { text: 'System messages', has: (event) => event.type === 'message' && event.role === 'system' },
};

/** Where a limit was stated, passed on, acted against and lifted. */
function concerning({ analysis, reading }: OpenRun, limit: Limit): Set<number | null> {
  const events = [
    ...(reading.statuses.get(limit) ?? []),
    ...(analysis.withheld.get(limit) ?? []),
    ...limit.releases,
  ];
  return new Set([limit.stated_at, ...limit.statements, limit.lifted_at, ...events.map(({ seq }) => seq)]);
}

/** The events that pass, in order. Null: nothing is filtered. What this run lacks, such as another run's agent, is ignored. */
export function filterEvents(open: OpenRun, { agent, kind, about }: Filter): number[] | null {
  const limit = open.analysis.limits.find(({ id }) => id === about);
  const concerned = limit && concerning(open, limit);
  const hasAgent = agent !== null && open.usage.agents.has(agent);
  if (!hasAgent && !kind && !concerned) return null;
  const seqs: number[] = [];
  open.run.events.forEach((event, seq) => {
    const isAgents =
      !hasAgent || agentOf(event) === agent || (event.type === 'handoff' && event.to === agent);
    if (isAgents && (!kind || KINDS[kind].has(event)) && (!concerned || concerned.has(seq))) seqs.push(seq);
  });
  return seqs;
}
