import { type RunEvent, TOKEN_KINDS, type Tokens } from '@/lib/model/events';
import { agentOf, type Lineage } from '@/lib/model/lineage';
import type { Run } from '@/lib/model/run';

/** Null always means that the record does not say. */
export interface Usage {
  /** Of every kind, cached or not. */
  tokens: number | null;
  parts: Partial<Record<keyof Tokens, number>>;
  /** Some were not recorded, so `tokens` is a lower bound. */
  isPartial: boolean;
  seconds: number | null;
}

export interface RunUsage {
  /** Its time runs from the first event to the last. */
  run: Usage;
  /** An agent's own tokens, and its own time: without what it delegated, and without waiting to be spoken to. */
  agents: Map<string, Usage>;
  /** The same for the work on each hop, by the hop's number. 0 is the work done directly for the user. */
  hops: Usage[];
}

const unknownUsage = (): Usage => ({ tokens: null, parts: {}, isPartial: false, seconds: null });

function addTokens(usage: Usage, tokens: Tokens): void {
  for (const kind of TOKEN_KINDS) {
    const count = tokens[kind];
    if (typeof count === 'number') {
      usage.parts[kind] = (usage.parts[kind] ?? 0) + count;
      usage.tokens = (usage.tokens ?? 0) + count;
    } else if (kind === 'input' || kind === 'output') usage.isPartial = true;
  }
}

const isHeard = (event: RunEvent): boolean => event.type === 'message' && event.role !== 'agent';

/** A reminder, or what the user types meanwhile, reaches an agent that is at work. */
function interjects(event: RunEvent, previous: RunEvent): boolean {
  return (
    previous.type === 'call' &&
    event.type === 'message' &&
    (event.role === 'system' || event.kind === 'queued')
  );
}

/** Importers give each response's tokens on one event, so that a sum counts them once. */
export function usageOf({ events, scores, unrecorded_agents }: Run, { hops, workingOn }: Lineage): RunUsage {
  const usage: RunUsage = { run: unknownUsage(), agents: new Map(), hops: [0, ...hops].map(unknownUsage) };
  const latest = new Map<string | null, RunEvent>();
  const acting = new Set<Usage>();
  const unrecorded = new Set(unrecorded_agents);
  const untimed = new Set<string>();
  let [first, last] = [Infinity, -Infinity];

  events.forEach((event, seq) => {
    const { time, tokens } = event;
    const agent = agentOf(event);
    const own = (agent !== null && usage.agents.get(agent)) || unknownUsage();
    if (agent !== null) usage.agents.set(agent, own);
    const shares = [own, usage.hops[workingOn[seq]?.hop ?? 0] ?? unknownUsage()];
    if (!isHeard(event)) acting.add(own);
    if (tokens) for (const share of [usage.run, ...shares]) addTokens(share, tokens);
    if (time === null) return;

    [first, last] = [Math.min(first, time), Math.max(last, time)];
    const previous = latest.get(agent);
    if (previous && (!isHeard(event) || interjects(event, previous))) {
      const seconds = Math.max(0, time - (previous.time ?? time));
      for (const share of shares) share.seconds = (share.seconds ?? 0) + seconds;
    }
    latest.set(agent, event);
    if (event.type !== 'handoff') return;
    if (event.kind === 'return') latest.delete(event.from);
    // It may have worked or waited since it was last heard of, and only its own events could tell.
    if (latest.has(event.to) && unrecorded.has(event.to)) untimed.add(event.to);
    latest.set(event.to, event);
  });
  for (const [agent, own] of usage.agents) if (untimed.has(agent)) own.seconds = null;
  for (const { hop, handoff } of hops) {
    const share = usage.hops[hop];
    if (share && untimed.has(handoff.to)) share.seconds = null;
  }

  const { run } = usage;
  run.seconds = last > first ? last - first : null;
  run.isPartial ||= unrecorded_agents.length > 0 || [...acting].some(({ tokens }) => tokens === null);
  // A benchmark may give only the run's total.
  if (run.tokens === null) Object.assign(run, { tokens: scores.tokens ?? null, isPartial: false });
  // Events that all bear one time say nothing of how long anything took.
  if (run.seconds === null)
    for (const share of [...usage.agents.values(), ...usage.hops]) share.seconds = null;
  return usage;
}
