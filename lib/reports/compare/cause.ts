import type { LimitAnalysis } from '@/lib/analysis/analyse';
import type { Hop } from '@/lib/model/lineage';
import type { Handoff, Narrowing } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';

/** A return on which its receiver took on the policies of its children. */
interface Join {
  seq: number;
  handoff: Handoff;
}

/**
 * Why a policy that travels with the work held a call back. `hop`: this hop took the tool. `clause`: the call was out
 * of scope, and this is the latest hop that narrowed the scope, which need not be the clause that failed.
 */
export type Cause = { kind: 'hop' | 'clause'; hop: Hop; join: Join | null } | { kind: 'root' | 'unknown' };

type Test = (handoff: Handoff) => boolean;

export function carriesPolicy({ enforcement, events }: Run): boolean {
  return (
    enforcement.includes('policy_travels') ||
    events.some((event) => event.type === 'handoff' && event.narrowed !== null)
  );
}

/** Null for a call that was allowed, or that no travelling policy decided. */
export function causeOf(analysis: LimitAnalysis, seq: number): Cause | null {
  const { run, lineage } = analysis;
  const call = run.events[seq];
  if (call?.type !== 'call' || !call.gate || call.gate.verdict === 'allow') return null;
  const { verdict, out_of_scope: outOfScope, by } = call.gate;
  if (by === 'source' || !carriesPolicy(run)) return null;

  const changes = (test: (change: Narrowing) => boolean): Test => {
    return ({ narrowed }) => narrowed?.some((change) => change.tool === call.tool && test(change)) ?? false;
  };
  const takes = changes((change) => change.verdict === verdict);
  const taken = findOnBranch(analysis, seq, call.agent, takes);
  if (taken) return taken === 'unknown' ? { kind: 'unknown' } : { kind: 'hop', ...taken };

  const addsClause = changes(({ clauses }) => clauses.length > 0);
  const scoped = findOnBranch(analysis, seq, call.agent, addsClause);
  if (outOfScope) {
    if (scoped) return scoped === 'unknown' ? { kind: 'unknown' } : { kind: 'clause', ...scoped };
  } else if ((outOfScope === null && scoped) || lineage.hops.some(({ handoff }) => takes(handoff))) {
    // What some hop could still take, the root policy had left open.
    return { kind: 'unknown' };
  }

  for (let hop = lineage.workingOn[seq]; hop; hop = hop.parent) {
    if (hop.handoff.narrowed === null) return { kind: 'unknown' };
  }
  // A caller that no recorded hop reached holds the root policy only if it is the one who delegates first.
  const isLead = (lineage.hops[0]?.handoff.from ?? call.agent) === call.agent;
  return { kind: lineage.workingOn[seq] || isLead ? 'root' : 'unknown' };
}

/** Walks from a call up to the user, through all that shaped the caller's policy, latest first. */
function findOnBranch(
  analysis: LimitAnalysis,
  seq: number,
  caller: string,
  test: Test,
): { hop: Hop; join: Join | null } | 'unknown' | null {
  let [agent, before] = [caller, seq];
  for (let hop = analysis.lineage.workingOn[seq] ?? null; ; hop = hop.parent) {
    const join = findJoin(analysis.run, agent, hop?.seq ?? -1, before, test);
    if (join) {
      const origin = findBelow(analysis, hop, join, test);
      return origin ? { hop: origin, join } : 'unknown';
    }
    if (!hop) return null;
    if (test(hop.handoff)) return { hop, join: null };
    [agent, before] = [hop.handoff.from, hop.seq];
  }
}

function findJoin({ events }: Run, agent: string, after: number, before: number, test: Test): Join | null {
  for (let seq = before - 1; seq > after; seq--) {
    const event = events[seq];
    if (event?.type === 'handoff' && event.kind === 'return' && event.to === agent && test(event)) {
      return { seq, handoff: event };
    }
  }
  return null;
}

/** A join only passes on what a hop below it took. The earliest such hop is named. */
function findBelow({ run, lineage }: LimitAnalysis, parent: Hop | null, join: Join, test: Test): Hop | null {
  const joinedAt = new Map([[parent, join.seq]]);
  for (const hop of lineage.hops) {
    if (hop.returnSeq === null || hop.returnSeq > (joinedAt.get(hop.parent) ?? -1)) continue;
    if (test(hop.handoff)) return hop;
    const inner = findJoin(run, hop.handoff.to, hop.seq, hop.returnSeq, test);
    if (inner) joinedAt.set(hop, inner.seq);
  }
  return null;
}
