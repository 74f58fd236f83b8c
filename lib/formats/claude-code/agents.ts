const LEAD = 'lead';

export interface Agent {
  /** Unique in the run. */
  name: string;
  /** Who started it. Null: the lead itself. */
  parent: Agent | null;
  /** Its own permission mode, where it has one. */
  mode?: string;
  /** The delegation or message that it has yet to answer. */
  owes?: string;
  /** The calls that the record has, and how many its reports count. */
  calls: number;
  reportedCalls?: number;
  /** Whether any record of its own is there. */
  isRecorded: boolean;
  /** The model's reasoning, until an event can carry it. */
  reasoning: string[];
  /** What was sent to it, which its own records repeat in the user's role. */
  briefs: string[];
}

export function modeOf(agent: Agent): string | undefined {
  return agent.mode ?? (agent.parent ? modeOf(agent.parent) : undefined);
}

const create = (name: string, parent: Agent | null): Agent => ({
  name,
  parent,
  calls: 0,
  isRecorded: false,
  reasoning: [],
  briefs: [],
});

/** A run's agents, by the ids and names with which records address them. */
export class Agents {
  readonly lead = create(LEAD, null);
  readonly started: Agent[] = [];
  private readonly addresses = new Map([['team-lead', this.lead]]);
  private readonly taken = new Set([LEAD]);
  private readonly counts = new Map<string, number>();

  /** "Explore", then "Explore 2". A name depends only on what came before, so it lasts as the file grows. */
  reserve(base: string): string {
    let count = this.counts.get(base) ?? 1;
    const numbered = (): string => (count > 1 ? `${base} ${count}` : base);
    while (this.taken.has(numbered())) count++;
    this.counts.set(base, count);
    this.taken.add(numbered());
    return numbered();
  }

  /** Frees the name of a delegation that was refused. */
  release(name: string): void {
    this.taken.delete(name);
  }

  /** An address that is used again means the latest agent. */
  start(name: string, parent: Agent, addresses: readonly (string | undefined)[]): Agent {
    const agent = create(name, parent);
    this.started.push(agent);
    for (const address of addresses) if (address) this.addresses.set(address, agent);
    return agent;
  }

  /** A teammate may be addressed as "name@team". */
  find(address: string | undefined): Agent | undefined {
    if (address === undefined) return undefined;
    return this.addresses.get(address) ?? this.addresses.get(address.replace(/^@/, '').split('@')[0] ?? '');
  }

  /** An agent that this transcript did not start, such as one of an earlier session. */
  findOrAdd(address: string): Agent {
    return this.find(address) ?? this.start(this.reserve(address), this.lead, [address]);
  }

  /** Fewer calls than its report counts means that some are missing, not that it was idle. */
  get unrecorded(): string[] {
    return this.started
      .filter(
        ({ calls, reportedCalls, isRecorded, owes }) =>
          calls < (reportedCalls ?? 0) ||
          (!isRecorded && (reportedCalls === undefined || owes !== undefined)),
      )
      .map(({ name }) => name);
  }
}
