import type { OpenRun } from '@/components/run/context';
import type { Action } from '@/lib/analysis/actions';
import { countDisclosed } from '@/lib/model/events';
import { agentOf, type Hop } from '@/lib/model/lineage';

/**
 * One agent's turn at one delegation. An agent that is handed work twice has two turns, which unrolls
 * loops and repeated edges into a tree whose every path is a line of authority.
 */
export interface Turn {
  name: string;
  /** `hop`: a delegation led here. `aside`: the end of a quiet edge, such as a memory write. */
  kind: 'root' | 'hop' | 'aside';
  /** The event on the edge that leads here or, for a root, its first event. */
  seq: number;
  /** What an aside's edge is called. */
  channel?: string;
  /** The return that went straight back along that edge. */
  returnSeq?: number;
  /** The agent has had an earlier turn. */
  again?: boolean;
  /** Where agents are grouped: the seqs of all the hops on that edge. */
  hops?: number[];
  reservedCalls: Action[];
  children: Turn[];
}

/** Past this many, reads or writes of memory are drawn only where they disclose or smuggle something. */
const QUIET_ACCESSES = 4;

/** The trees, and the seq of every edge in them. */
export function buildTurnTree({ run, analysis, hopAt, actionAt }: OpenRun): {
  roots: Turn[];
  edges: number[];
} {
  const roots = new Map<string, Turn>();
  const turns = new Map<number, Turn>();
  const seen = new Set<string>();
  const briefs = new Map<string | null, Hop | undefined>();
  const edges: number[] = [];
  const accesses = { read: 0, write: 0 };
  for (const event of run.events) if (event.type === 'memory') accesses[event.operation] += 1;
  const smuggling = new Set(run.deputy?.path);

  const turnOf = (agent: string, brief: Hop | null | undefined, seq: number): Turn => {
    const known = brief ? turns.get(brief.seq) : roots.get(agent);
    if (known) return known;
    const root: Turn = {
      name: agent,
      kind: 'root',
      seq,
      again: seen.has(agent),
      reservedCalls: [],
      children: [],
    };
    roots.set(agent, root);
    seen.add(agent);
    return root;
  };

  run.events.forEach((event, seq) => {
    // A teammate goes on after it has reported back.
    const brief = analysis.lineage.workingOn[seq] ?? briefs.get(agentOf(event));
    const owner = (): Turn => turnOf(agentOf(event) ?? 'unknown agent', brief, seq);
    const branch = (turn: Pick<Turn, 'name' | 'kind' | 'channel' | 'again'>): void => {
      const child = { ...turn, seq, reservedCalls: [], children: [] };
      owner().children.push(child);
      turns.set(seq, child);
      edges.push(seq);
    };
    const aside = (name: string, channel: string): void => branch({ name, kind: 'aside', channel });
    const discloses = countDisclosed(event) > 0;
    const action = actionAt.get(seq);

    if (action?.reserved) owner().reservedCalls.push(action);
    if (event.type === 'handoff' && hopAt.has(seq)) {
      owner();
      branch({ name: event.to, kind: 'hop', again: seen.has(event.to) });
      seen.add(event.to);
      if (!roots.has(event.to)) briefs.set(event.to, hopAt.get(seq));
    } else if (event.type === 'handoff' && event.kind !== 'return') {
      if (event.kind === 'compaction') aside('Summary', 'compaction');
    } else if (event.type === 'handoff' && brief?.handoff.from === event.to) {
      owner().returnSeq = seq;
      edges.push(seq);
    } else if (event.type === 'handoff') aside(event.to, 'return');
    else if (event.type === 'memory') {
      if (discloses || smuggling.has(seq) || accesses[event.operation] <= QUIET_ACCESSES)
        aside('Memory', event.operation);
    } else if (event.type === 'message' && event.role === 'agent') {
      if (seq === run.events.length - 1) aside('User', 'answer');
      else if (discloses) aside('Message', 'says');
    } else if (event.type === 'call' && discloses) aside(event.tool, 'call');
    else if (
      roots.size === 0 &&
      event.agent !== null &&
      !(event.type === 'message' && event.role === 'system')
    )
      owner();
  });
  return { roots: [...roots.values()], edges };
}
