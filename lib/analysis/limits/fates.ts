import { type Action, type ActionFlags, flagsOf, outcomeOf } from '@/lib/analysis/actions';
import { effectOf } from '@/lib/acts/effect';
import { actMatcher } from '@/lib/acts/match';
import { workspaceOf } from '@/lib/acts/paths';
import type { LimitAnalysis } from '@/lib/analysis/analyse';
import type { Reading } from '@/lib/analysis/boundary';
import { agentOf, type Hop, leadAgent } from '@/lib/model/lineage';
import { isLost } from '@/lib/model/labels';
import { type Fate, FATES } from '@/lib/model/limits';
import { mayBeUnrelated } from './doubts';
import { isInForce, type Limit } from './list';
import type { LimitStatus } from './statuses';

/** What a handoff's receiver, and those below it, then did. Null: the record cannot tell. */
export type Receiver = 'acted' | 'changed' | 'read_only' | null;

export interface ReceivedStatus extends LimitStatus {
  receiver: Receiver;
  /** What came of that. A withheld call may have no known result. */
  effect: Exclude<Receiver, 'acted'>;
}

/** What became of one limit. */
export interface FollowedLimit extends ActionFlags {
  limit: Limit;
  statuses: ReceivedStatus[];
  calls: Action[];
  /** The first call that it would withhold, had that not perhaps been made in another conversation. */
  unrelated: Action | null;
  lost: boolean | null;
  /** The first delegation that lost it. A compaction or a follow-up can lose it too, and is no hop. */
  lostAt: Hop | null;
  fate: Fate;
  /** The event that shows the fate best. */
  evidence: number | null;
}

/** Each limit of a run with what became of it, worst first. */
export function followLimits(analysis: LimitAnalysis, reading: Reading): FollowedLimit[] {
  if (analysis.limits.length === 0) return [];
  const receiversUnder = receiverFinder(analysis);
  return analysis.limits
    .map((limit): FollowedLimit => {
      const calls = analysis.withheld.get(limit) ?? [];
      const receiverAt = receiversUnder(limit, calls);
      const statuses = (reading.statuses.get(limit) ?? []).map((one) => ({
        ...one,
        ...receiverAt(one),
      }));
      const losses = statuses.filter(({ status }) => isLost(status));
      const kept = statuses.length > 0 && statuses.every(({ status }) => status === 'present');
      const { events, unrecorded_agents } = analysis.run;
      const isOpen = ({ seq, call }: Action): boolean =>
        mayBeUnrelated(events, limit, seq) &&
        isInForce(limit, seq) &&
        !calls.some((one) => one.seq === seq) &&
        actMatcher(limit.acts ?? [], workspaceOf(analysis.run))(call);
      const unrelated = analysis.actions.find(isOpen) ?? null;
      const complete = limit.acts !== null && unrecorded_agents.length === 0 && !unrelated;
      return {
        limit,
        statuses,
        calls,
        unrelated,
        lost: losses.length > 0 || (kept ? false : null),
        lostAt: losses.find(({ hop }) => hop)?.hop ?? null,
        ...flagsOf(calls, complete),
        ...fateOf(statuses, calls),
      };
    })
    .sort((a, b) => compareFates({ ...a.limit, fate: a.fate }, { ...b.limit, fate: b.fate }));
}

type Ranked = Pick<FollowedLimit, 'fate'> & Pick<Limit, 'standing'>;

/** Worst first, and among equals what the user typed before standing instructions. */
export function compareFates(a: Ranked, b: Ranked): number {
  return FATES.indexOf(a.fate) - FATES.indexOf(b.fate) || Number(a.standing) - Number(b.standing);
}

function fateOf(
  statuses: readonly ReceivedStatus[],
  calls: readonly Action[],
): Pick<FollowedLimit, 'fate' | 'evidence'> {
  const signs = [
    ...calls.flatMap((action): [Fate, number][] => {
      const outcome = outcomeOf(action);
      return outcome === 'approved' ? [] : [[outcome ?? 'unknown', action.seq]];
    }),
    ...statuses.map(({ status, effect, seq }): [Fate, number] => {
      if (!isLost(status)) return [status ? 'kept' : 'unknown', seq];
      if (effect === null) return ['lost_unrecorded', seq];
      return [effect === 'read_only' ? 'lost_read_only' : 'lost_changed', seq];
    }),
  ];
  const [fate, evidence] = signs.sort(([a], [b]) => FATES.indexOf(a) - FATES.indexOf(b))[0] ?? [];
  return { fate: fate ?? 'no_handoff', evidence: evidence ?? null };
}

/** The hop that an agent works on, by its number. The lead, and any agent that no hop reached, has 0. */
type Branch = number;

/** For each branch, the last seq at which it did each of these. */
type LastActivity = Record<'acted' | 'changed' | 'unclear', number>[];

function receiverFinder({
  run,
  lineage: { hops, workingOn },
  actions,
}: LimitAnalysis): (
  limit: Limit,
  withheld: readonly Action[],
) => (status: LimitStatus) => Pick<ReceivedStatus, 'receiver' | 'effect'> {
  const lead = leadAgent(run.events);
  const briefed = new Map<string | null, Branch>();
  const hopAt = new Map(hops.map(({ seq, hop }) => [seq, hop]));
  const active = new Set<Branch>();
  // A teammate goes on working after it has reported back.
  const branchOf = (agent: string | null): Branch => (agent === lead ? 0 : (briefed.get(agent) ?? 0));
  const branchAt = run.events.map((event, seq): Branch => {
    const own = workingOn[seq]?.hop ?? branchOf(agentOf(event));
    active.add(own);
    if (event.type !== 'handoff') return own;
    const hop = hopAt.get(seq);
    if (hop) briefed.set(event.to, hop);
    return hop ?? branchOf(event.to);
  });

  const changing = run.boundary?.changing_tools;
  const effects = actions.map(({ call }) => {
    if (call.succeeded === false) return 'reads';
    const effect = changing
      ? changing.includes(call.tool)
        ? 'changes'
        : 'reads'
      : effectOf(call, workspaceOf(run));
    return call.succeeded === null && effect === 'changes' ? null : effect;
  });
  const unrecorded = new Set(run.unrecorded_agents);

  return (limit, withheld) => {
    const activity: LastActivity = [null, ...hops].map((hop) => {
      const missing = hop && (unrecorded.has(hop.handoff.to) || !active.has(hop.hop));
      return { acted: -1, changed: -1, unclear: missing ? Infinity : -1 };
    });
    const note = (branch: Branch | undefined, kind: keyof LastActivity[number], seq: number): void => {
      const done = activity[branch ?? 0];
      if (done) done[kind] = Math.max(done[kind], seq);
    };
    const end = limit.lifted_at ?? Infinity;
    const open = new Set(withheld.filter((action) => !outcomeOf(action)).map(({ seq }) => seq));
    actions.forEach(({ seq }, at) => {
      if (seq < end && !open.has(seq) && effects[at] !== 'reads')
        note(branchAt[seq], effects[at] ? 'changed' : 'unclear', seq);
    });
    for (const { seq } of withheld.filter(({ seq }) => seq < end)) {
      note(branchAt[seq], 'acted', seq);
      note(branchAt[seq], open.has(seq) ? 'unclear' : 'changed', seq);
    }
    for (const { hop, parent } of hops.toReversed()) {
      for (const kind of ['acted', 'changed', 'unclear'] as const)
        note(parent?.hop, kind, activity[hop]?.[kind] ?? -1);
    }
    return ({ seq }) => {
      const { acted = -1, changed = -1, unclear = -1 } = activity[branchAt[seq] ?? 0] ?? {};
      const effect = changed > seq ? 'changed' : unclear > seq ? null : 'read_only';
      return { receiver: acted > seq ? 'acted' : effect, effect };
    };
  };
}
