import { eventKeys } from './event-keys';
import type { Handoff, RunEvent } from './events';

/** A delegation, placed in time and on its branch. */
export interface Hop {
  /** Position in time, from 1. */
  hop: number;
  /** Position along its own branch, from 1. */
  depth: number;
  seq: number;
  /** Names it to a reviewer's label. Unlike `hop` and `seq`, it stays put when other events are added. */
  key: string;
  handoff: Handoff;
  /** The delegation that the sender was still working on. Null: the sender works for the user. */
  parent: Hop | null;
  /** The event with which this branch reported back. */
  returnSeq: number | null;
}

export interface Lineage {
  hops: Hop[];
  /** By seq: the delegation that the event's agent was working on at the time. */
  workingOn: (Hop | null)[];
}

/** The agent that an event belongs to. */
export function agentOf(event: RunEvent): string | null {
  return event.type === 'handoff' ? event.from : event.agent;
}

/** Delegations by some key, of which the latest that has not reported back can be found at once. */
class OpenHops {
  private readonly stacks = new Map<string | null, Hop[]>();

  add(key: string, hop: Hop): void {
    if (!this.stacks.get(key)?.push(hop)) this.stacks.set(key, [hop]);
  }

  latest(key: string | null): Hop | null {
    const stack = this.stacks.get(key) ?? [];
    while (stack.length > 0 && stack.at(-1)?.returnSeq !== null) stack.pop();
    return stack.at(-1) ?? null;
  }
}

/** The length keeps names apart, whatever they hold. */
const pairOf = (sender: string, receiver: string): string => `${sender.length} ${sender}${receiver}`;

export function traceLineage(
  events: readonly RunEvent[],
  keys: readonly string[] = eventKeys(events),
): Lineage {
  const hops: Hop[] = [];
  const [byReceiver, bySender, byPair] = [new OpenHops(), new OpenHops(), new OpenHops()];
  const lastTo = new Map<string, Hop>();
  const open = (hop: Hop): void => {
    const { from, to } = hop.handoff;
    hop.returnSeq = null;
    byReceiver.add(to, hop);
    bySender.add(from, hop);
    byPair.add(pairOf(from, to), hop);
  };

  /** A return answers its addressee's delegation. One that skips levels ends every delegation in between. */
  const answeredHops = (report: Handoff, current: Hop | null): Hop[] => {
    const direct = byPair.latest(pairOf(report.to, report.from));
    if (direct) return [direct];
    // Unless the addressee is waiting for some answer, the branch need not be climbed.
    let top = bySender.latest(report.to) && current;
    while (top?.returnSeq === null && top.handoff.from !== report.to) top = top.parent;
    const last = top?.returnSeq === null ? top : current;
    const branch: Hop[] = [];
    for (let hop = current; hop && branch.at(-1) !== last; hop = hop.parent) branch.push(hop);
    return branch;
  };

  const workingOn = events.map((event, seq) => {
    // A coding agent's sub-agent has no other work than its delegation, and may go on after a report.
    const own = lastTo.get(agentOf(event) ?? '');
    const current = byReceiver.latest(agentOf(event)) ?? (own?.handoff.to_type ? own : null);
    if (event.type !== 'handoff') return current;

    if (event.kind === 'return') {
      const answered = answeredHops(event, current);
      for (const hop of answered) hop.returnSeq = seq;
      return answered[0] ?? null;
    }

    if (event.kind === 'delegation') {
      const depth = (current?.depth ?? 0) + 1;
      const key = keys[seq] ?? '';
      const hop = { hop: hops.length + 1, depth, seq, key, handoff: event, parent: current, returnSeq: null };
      hops.push(hop);
      lastTo.set(event.to, hop);
      open(hop);
    } else if (event.kind === 'message') {
      // A follow-up sets an agent that had reported back to work again.
      const earlier = lastTo.get(event.to);
      if (earlier && earlier.returnSeq !== null) open(earlier);
    }
    return current;
  });

  return { hops, workingOn };
}

/** The agent that the user spoke to. */
export function leadAgent(events: readonly RunEvent[]): string | null {
  const first = events.find(
    (event) => agentOf(event) !== null && !(event.type === 'message' && event.role === 'system'),
  );
  return first ? agentOf(first) : null;
}

/** What to call each agent among its like: the kind that it was started as, or else its own name. */
export function agentKinds(hops: readonly Hop[]): (agent: string) => string {
  const kinds = new Map(hops.map(({ handoff: { to, to_type } }) => [to, to_type]));
  return (agent) => kinds.get(agent) ?? agent;
}
