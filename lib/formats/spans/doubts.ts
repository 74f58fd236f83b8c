import type { Finding } from '@/lib/model/run';
import { clip } from '@/lib/text/clip';
import type { Story } from './events';
import { isTurn, type Step } from './steps';
import { findingOn } from './tree';

export interface Doubts {
  findings: Finding[];
  /** The agents that may have made calls which the run does not show. */
  unrecorded: string[];
}

export function unlinkedAgents(names: readonly string[]): Finding[] {
  if (names.length === 0) return [];
  const message = `Nothing records who gave work to ${clip(names.join(', '))}, so a handoff may be missing.`;
  return [{ code: 'unlinked_agents', message, seq: null }];
}

/** Where the spans leave open what happened. `isPartial`: some are known to be missing. */
export function doubtsIn({ steps, delegations }: Story, isPartial: boolean): Doubts {
  const recorded = new Set(steps.map(({ agent }) => agent));
  const handoffs = [...delegations.values()];
  const receivers = new Set(handoffs.map(({ to }) => to));

  const acting = steps.filter(
    (step) => step.role === 'agent' || (isTurn(step) && !step.owner && step.operation.agent),
  );
  const unlinked = [...new Set(acting.map(({ agent }) => agent))]
    .slice(1)
    .filter((agent) => !receivers.has(agent));
  const cut = steps.filter(({ operation }) => operation.isCut);
  const withAgent = new Set(steps.filter(({ role }) => role === 'agent').map(({ tool }) => tool));
  const blind = steps.filter((step) => step.operation.blindSpot && !withAgent.has(step));
  const spansOf = (some: Step[]): Step['operation'][] => some.map(({ operation }) => operation);

  const unrecorded = [
    ...[...receivers].filter((agent) => !recorded.has(agent)),
    ...(isPartial ? recorded : []),
    ...unlinked,
    ...cut.map(({ agent }) => agent),
    ...blind.map(({ agent, operation }) => operation.call?.tool ?? agent),
  ];
  return {
    unrecorded: [...new Set(unrecorded)],
    findings: [
      ...unlinkedAgents(unlinked),
      ...findingOn('content_cut', spansOf(cut), 'has content that was cut off or dropped'),
      ...findingOn('hidden_calls', spansOf(blind), blind[0]?.operation.blindSpot ?? ''),
    ],
  };
}
