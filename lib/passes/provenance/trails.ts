import type { Designation, Handoff } from '@/lib/model/events';

/** `unknown`: it may have come through something that was not recorded. */
export type TrailSource = NonNullable<Designation['source']> | 'unknown';

/** How a value reached an agent: the last event that carried it, linked to those before. */
export interface Trail {
  source: TrailSource;
  /** Null: it came with the run's request or state, which are no events. */
  seq: number | null;
  before: Trail | null;
  /** The `seq` of the first link. */
  origin: number | null;
}

const TRUST: Record<TrailSource, number> = {
  session: 3,
  user_confirmed: 2,
  user_text: 1,
  tool_result: 0,
  model_text: 0,
  unknown: 0,
};

export function isTrusted(source: TrailSource | null): boolean {
  return source !== null && TRUST[source] > 0;
}

/** The more trusted of two trails, or else the first. */
export function better(first: Trail | undefined, second: Trail): Trail;
export function better(first: Trail | undefined, second: Trail | undefined): Trail | undefined;
export function better(first: Trail | undefined, second: Trail | undefined): Trail | undefined {
  if (!first || !second) return first ?? second;
  const gain = TRUST[second.source] - TRUST[first.source];
  return gain > 0 || (gain === 0 && first.seq === null) ? second : first;
}

export function pathOf(trail: Trail): number[] {
  const path: number[] = [];
  for (let step: Trail | null = trail; step; step = step.before) if (step.seq !== null) path.push(step.seq);
  return path.reverse();
}

interface Context {
  trails: Map<string, Trail>;
  /** Something that entered it was not recorded. */
  incomplete: boolean;
}

/** What each agent could see at some point of a run: its own context, and any that it was handed. */
export class AgentContexts {
  private readonly own = new Map<string | null, Context>();
  private readonly shared = new Map<string | null, Context>();

  trailOf(agent: string | null, key: string): Trail | undefined {
    return better(this.shared.get(agent)?.trails.get(key), this.own.get(agent)?.trails.get(key));
  }

  /** How the value reached any agent at all. */
  trailOfAnyone(key: string): Trail | undefined {
    return [...this.own.values()].reduce<Trail | undefined>(
      (best, { trails }) => better(best, trails.get(key)),
      undefined,
    );
  }

  learn(agent: string | null, key: string, trail: Trail): void {
    for (const { trails } of this.contextsOf(agent)) trails.set(key, better(trails.get(key), trail));
  }

  replace(agent: string, key: string, trail: Trail): void {
    this.ownOf(agent).trails.set(key, trail);
  }

  /** Only a delegation known to be isolated hides the conversation so far. */
  delegate({ from, to, context }: Handoff): void {
    if (context === 'isolated') this.shared.delete(to);
    else this.shared.set(to, this.shared.get(from) ?? this.ownOf(from));
  }

  markIncomplete(agent: string): void {
    for (const context of this.contextsOf(agent)) context.incomplete = true;
  }

  isIncomplete(agent: string | null): boolean {
    return this.contextsOf(agent).some(({ incomplete }) => incomplete);
  }

  private contextsOf(agent: string | null): Context[] {
    const shared = this.shared.get(agent);
    return shared ? [this.ownOf(agent), shared] : [this.ownOf(agent)];
  }

  private ownOf(agent: string | null): Context {
    const context = this.own.get(agent) ?? { trails: new Map(), incomplete: false };
    this.own.set(agent, context);
    return context;
  }
}
