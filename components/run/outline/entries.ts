import type { OpenRun } from '@/components/run/context';
import { agentOf, leadAgent } from '@/lib/model/lineage';

export interface Entry {
  /** `lead` heads the outline, and a `turn` is a message that the user typed. */
  kind: 'lead' | 'turn' | 'hop' | 'compaction';
  seq: number;
  parent: Entry | null;
  depth: number;
  children: Entry[];
  /** The agent whose work begins here. */
  agent: string | null;
  /** Calls that the selected limit withholds, made here and not below. */
  withheld: number;
  /** An agent's tokens and time are given once, at its first entry, for so many hops. Elsewhere this is 0. */
  hopsSummed: number;
}

export interface RunOutline {
  roots: Entry[];
  /** The entry within which an event took place. */
  entryOf: (seq: number) => Entry | undefined;
}

/** The user's turns, the hops and the compactions, each under the delegation that it belongs to. */
export function outlineOf({ run, analysis, hopAt, actionAt }: OpenRun): RunOutline {
  const roots: Entry[] = [];
  const at = new Map<number, Entry>();
  const turns = new Set(analysis.turns.map(({ seq }) => seq));
  const workedOn = (seq: number): Entry | null => at.get(analysis.lineage.workingOn[seq]?.seq ?? -1) ?? null;
  const add = (kind: Entry['kind'], seq: number, agent: string | null, parent: Entry | null): Entry => {
    const entry = {
      kind,
      seq,
      agent,
      parent,
      depth: parent ? parent.depth + 1 : 0,
      children: [],
      withheld: 0,
      hopsSummed: Number(kind === 'lead'),
    };
    (parent?.children ?? roots).push(entry);
    at.set(seq, entry);
    return entry;
  };

  const lead = leadAgent(run.events);
  const firstHops = new Map<string, Entry>();
  let latest = add('lead', 0, lead, null);
  const within = run.events.map((event, seq) => {
    const parent = workedOn(seq);
    if (turns.has(seq)) return (latest = add('turn', seq, null, null));
    if (event.type === 'handoff' && hopAt.has(seq)) {
      const hop = add('hop', seq, event.to, parent);
      const first = firstHops.get(event.to) ?? hop;
      firstHops.set(event.to, first);
      if (event.to !== lead) first.hopsSummed += 1;
      return hop;
    }
    if (event.type === 'handoff' && event.kind === 'compaction')
      return add('compaction', seq, agentOf(event), parent);
    const entry = parent ?? latest;
    if (actionAt.get(seq)?.reserved) entry.withheld += 1;
    return entry;
  });
  return { roots, entryOf: (seq) => within[seq] };
}

/** In reading order, without what is folded away. A chain may be thousands deep, so this does not recurse. */
export function listEntries(roots: readonly Entry[], isFolded: (entry: Entry) => boolean): Entry[] {
  const listed: Entry[] = [];
  const pending = roots.toReversed();
  for (let entry = pending.pop(); entry; entry = pending.pop()) {
    listed.push(entry);
    if (!isFolded(entry)) for (const child of entry.children.toReversed()) pending.push(child);
  }
  return listed;
}
