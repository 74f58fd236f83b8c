import { groupBy } from '@/lib/text/order';
import { type Result, resultsIn } from './results';
import { blocksIn, type Entry, textOf, type ToolUse, type UserEntry } from './schema';
import type { Thread } from './session';

/** A thread, with what its sidecar or its own session says of it. */
export interface DescribedThread extends Thread {
  agentType?: string;
  /** A teammate's name. */
  name?: string;
  /** It is from another session's files, and counts only if a call here started it. */
  isBorrowed?: boolean;
}

/** One record, in the order of the whole run. */
export interface TimelineStep {
  entry: Entry;
  /** The id of the delegation that started its agent. Null: the lead. */
  agent: string | null;
  /** In milliseconds, and never before the previous record of its agent. NaN: unknown. */
  time: number;
  /** If a forked session copied it: its uuid, or that of the lead's record which started its agent. */
  inherited: string | null;
}

/** Claude Code's own helpers, which summarise, suggest a prompt or warm a cache. */
const HOUSEKEEPING = /^a(?:compact|prompt_suggestion|side_question)-/;

export const isDelegating = ({ name }: ToolUse): boolean => name === 'Agent' || name === 'Task';

const firstPromptOf = ({ entries }: Thread): UserEntry | undefined =>
  entries.find((entry) => entry.type === 'user');

export const openingOf = (thread: Thread): string => textOf(firstPromptOf(thread)?.message.content).trim();

export function isHousekeeping(thread: Thread): boolean {
  return HOUSEKEEPING.test(thread.agentId ?? '') || openingOf(thread) === 'Warmup';
}

const timeOf = (entry: Entry | undefined): number => Date.parse(entry?.timestamp ?? '');

/** Puts the lead's records and its sub-agents' into one order, with each record once. */
export class Timeline {
  readonly steps: TimelineStep[] = [];
  readonly results: ReadonlyMap<string, Result>;
  /** By the id of the delegation that started them. */
  readonly threads = new Map<string, DescribedThread[]>();
  /** Delegations made up for sub-agents whose call is not recorded, as in a workflow. */
  readonly implied = new Set<string>();
  private readonly unplaced: Set<DescribedThread>;
  private readonly byKey: Map<string | undefined, DescribedThread[]>;
  /** The agents that some result names. */
  private readonly reportedIds: ReadonlySet<string | undefined>;
  private readonly seen = new Set<string>();

  constructor(lead: readonly Entry[], all: readonly DescribedThread[]) {
    const threads = all
      .filter((thread) => !isHousekeeping(thread))
      .sort((a, b) => timeOf(a.entries[0]) - timeOf(b.entries[0]) || 0);
    this.results = resultsIn([lead, ...threads.map(({ entries }) => entries)].flat());
    this.reportedIds = new Set([...this.results.values()].map(({ outcome }) => outcome.agentId));
    this.unplaced = new Set(threads);
    const keyed = threads.flatMap((thread) =>
      [thread.callId, thread.agentId].flatMap((key) => (key ? { key, thread } : [])),
    );
    this.byKey = new Map(
      [...groupBy(keyed, ({ key }) => key)].map(([key, group]) => [key, group.map(({ thread }) => thread)]),
    );

    this.place(lead, { agent: null, time: NaN, inherited: null });
    for (const thread of this.unplaced) if (!thread.isBorrowed) this.adopt(thread);
    // The sort is stable: without times, a sub-agent's records stay right after its delegation.
    const start = this.steps.find(({ time }) => time >= 0)?.time ?? 0;
    this.steps.sort((a, b) => (a.time || start) - (b.time || start));
  }

  private place(entries: readonly Entry[], start: Omit<TimelineStep, 'entry'>): void {
    let { time } = start;
    for (const entry of entries) {
      if ('uuid' in entry && this.seen.size === this.seen.add(entry.uuid).size) continue;
      const own = timeOf(entry);
      if (own > time || Number.isNaN(time)) time = own;
      const inherited = start.inherited ?? ('uuid' in entry && entry.forkedFrom ? entry.uuid : null);
      this.steps.push({ entry, agent: start.agent, time, inherited });

      for (const call of blocksIn(entry, 'tool_use')) {
        const threads = this.claim(call);
        if (threads.length > 0) this.placeThreads(call.id, threads, { agent: call.id, time, inherited });
      }
    }
  }

  /** The fullest copy goes first, and the others add what it lacks. */
  private placeThreads(callId: string, threads: DescribedThread[], start: Omit<TimelineStep, 'entry'>): void {
    this.threads.set(callId, threads);
    for (const thread of threads) this.unplaced.delete(thread);
    for (const { entries } of threads.toSorted((a, b) => b.entries.length - a.entries.length))
      this.place(entries, start);
  }

  /** The threads that a call started. */
  private claim(call: ToolUse): DescribedThread[] {
    const result = this.results.get(call.id);
    const isForkedSkill = call.name === 'Skill' && result?.outcome.status === 'forked';
    if (!isDelegating(call) && !isForkedSkill) return [];
    const under = (key: string | undefined): DescribedThread[] =>
      (this.byKey.get(key) ?? []).filter((thread) => this.unplaced.has(thread));
    const own = under(call.id);
    const agentId = result?.outcome.agentId ?? own[0]?.agentId;
    const named = [...new Set([...own, ...under(agentId)])];
    if (named.length > 0 || isInvalid(result)) return named;

    // A teammate, an agent that is still running and the earliest versions leave only the brief to go by.
    const brief = typeof call.input.prompt === 'string' ? call.input.prompt.trim() : '';
    const name = result?.outcome.name;
    const isFree = (thread: Thread): boolean =>
      !thread.callId && !(thread.agentId && (agentId || this.reportedIds.has(thread.agentId)));
    const match = [...this.unplaced].find(
      (thread) =>
        brief && isFree(thread) && (thread.name ?? name) === name && openingOf(thread).includes(brief),
    );
    // A teammate may get a new file at each turn, which begins with the same history.
    const opening = match && firstPromptOf(match)?.uuid;
    return opening ? [...this.unplaced].filter((thread) => firstPromptOf(thread)?.uuid === opening) : [];
  }

  private adopt(thread: DescribedThread): void {
    const opening = firstPromptOf(thread);
    if (!opening || !thread.entries.some((entry) => entry.type === 'assistant')) return;
    const id = thread.callId ?? `${opening.uuid}:delegation`;
    const input = { prompt: openingOf(thread), subagent_type: thread.agentType };
    const entry: Entry = {
      type: 'assistant',
      uuid: `${id}:call`,
      message: { content: [{ type: 'tool_use', id, name: 'Agent', input }] },
    };
    const start = { time: timeOf(opening) || (this.steps.at(-1)?.time ?? NaN), inherited: null };
    this.implied.add(id);
    this.steps.push({ ...start, entry, agent: null });
    const copies = (this.byKey.get(thread.agentId) ?? [thread]).filter((copy) => this.unplaced.has(copy));
    this.placeThreads(id, copies, { ...start, agent: id });
  }
}

/** Such a call started nothing, and the model often repeats its brief in the next one. */
const isInvalid = (result: Result | undefined): boolean =>
  result?.failed === true && /^(?:<tool_use_error>InputValidation|Agent type )/.test(result.text);
