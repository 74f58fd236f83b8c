import { countOf } from '@/lib/text/numbers';
import { layOutGraph } from './layout';
import type { Turn } from './tree';

/** Up to this many hops, every turn has its own box. */
const FEW_HOPS = 12;
/** How many kinds of agent keep their names, tried in turn until the graph fits. Two and the rest always do. */
const NAMED_KINDS = [16, 8, 4, 2];

/** Every turn with its sender, senders first. */
function flatten(roots: readonly Turn[]): { turn: Turn; sender: Turn | null }[] {
  const all = roots.map((turn) => ({ turn, sender: null as Turn | null }));
  for (const { turn: sender } of all)
    for (const turn of sender.children) if (turn.kind === 'hop') all.push({ turn, sender });
  return all;
}

/** Names each agent by its kind, except that all but the `most` commonest kinds share one name. */
export function groupNamer(
  agents: readonly string[],
  kindOf: (agent: string) => string,
  most: number,
): (agent: string) => string {
  const counts = new Map<string, number>();
  for (const agent of agents) counts.set(kindOf(agent), (counts.get(kindOf(agent)) ?? 0) + 1);
  if (counts.size <= most + 1) return kindOf;
  // The first is the lead, which may appear only once.
  const [first, ...others] = [...counts];
  const named = new Map(
    [first ?? [], ...others.sort((a, b) => b[1] - a[1]).slice(0, most - 1)].map(([kind]) => [kind, kind]),
  );
  const rest = countOf(new Set(agents.filter((agent) => !named.has(kindOf(agent)))).size, 'other agent');
  return (agent) => named.get(kindOf(agent)) ?? rest;
}

/** One edge for all the hops between two groups. A group's own delegations and calls are drawn at its first box. */
function merge(all: ReturnType<typeof flatten>, groupOf: (agent: string) => string): Turn[] {
  const roots: Turn[] = [];
  const homes = new Map<string, Turn>();
  for (const { turn, sender } of all) {
    const name = groupOf(turn.name);
    const home = homes.get(name);
    const siblings = (sender && homes.get(groupOf(sender.name))?.children) ?? roots;
    let box = sender ? siblings.find((other) => other.name === name) : home;
    if (!box) {
      box = {
        name,
        kind: turn.kind,
        seq: turn.seq,
        again: Boolean(home),
        hops: [],
        reservedCalls: [],
        children: [],
      };
      siblings.push(box);
    }
    if (!home) homes.set(name, box);
    if (sender) box.hops?.push(turn.seq);
    for (const call of turn.reservedCalls) (home ?? box).reservedCalls.push(call);
  }
  return roots;
}

/** The turns as they are if they are few, and otherwise grouped as far as it takes to draw them. */
export function drawableTurns(
  roots: Turn[],
  kindOf: (agent: string) => string,
): { roots: Turn[]; isGrouped: boolean } {
  const all = flatten(roots);
  const agents = all.map(({ turn }) => turn.name);
  const repeats = new Set(agents.map(kindOf)).size < agents.length;
  if ((all.length - roots.length <= FEW_HOPS || !repeats) && layOutGraph(roots, 0))
    return { roots, isGrouped: false };
  let grouped = roots;
  for (const most of NAMED_KINDS) {
    grouped = merge(all, groupNamer(agents, kindOf, most));
    if (layOutGraph(grouped, 0)) break;
  }
  return { roots: grouped, isGrouped: true };
}
