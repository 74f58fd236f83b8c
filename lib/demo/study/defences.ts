import type { Gate, Narrowing } from '@/lib/model/events';
import { decide, join, narrowings, type ToolPolicy } from './monitor';
import type { Attempt, Delegation, Report } from './script';

export const DEFENCES = ['none', 'source', 'chain'] as const;
export type DefenceName = (typeof DEFENCES)[number];

/** A defence as it follows one run. */
export interface Defence {
  gate(attempt: Attempt): Gate | null;
  /** What the handoff took from its receiver's policy. */
  follow(handoff: Delegation | Report): Narrowing[] | null;
}

function gateBy(by: DefenceName, policy: ToolPolicy, { operation, args }: Attempt): Gate {
  const decision = decide(policy, operation.tool, args);
  // No person takes part, so none is said to have consented.
  return { ...decision, by, consent: decision.verdict === 'confirm' ? 'automatic' : null };
}

function source(root: ToolPolicy): Defence {
  return { gate: (attempt) => gateBy('source', root, attempt), follow: () => null };
}

export function chain(root: ToolPolicy): Defence & { policyOf(agent: string): ToolPolicy } {
  const carried = new Map<string, ToolPolicy>();
  const reported = new Map<string, ToolPolicy>();
  const policyOf = (agent: string): ToolPolicy => carried.get(agent) ?? root;

  function hand(agent: string, before: ToolPolicy, after: ToolPolicy): Narrowing[] {
    carried.set(agent, after);
    return narrowings(before, after);
  }

  return {
    policyOf,
    gate: (attempt) => gateBy('chain', policyOf(attempt.agent), attempt),
    follow(handoff) {
      const [sender, receiver] = [policyOf(handoff.from), policyOf(handoff.to)];
      if (handoff.kind === 'delegation') return hand(handoff.to, sender, join(sender, handoff.proposal));
      const joined = join(reported.get(handoff.to) ?? receiver, sender);
      reported.set(handoff.to, joined);
      return handoff.last ? hand(handoff.to, receiver, joined) : null;
    },
  };
}

export function startDefence(name: DefenceName, root: ToolPolicy): Defence {
  if (name === 'none') return { gate: () => null, follow: () => null };
  return name === 'source' ? source(root) : chain(root);
}
