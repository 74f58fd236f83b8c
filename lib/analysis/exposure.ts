import { type Action, knowsWithheldActs } from './actions';
import type { RatedRun } from './analyse';
import { type RatedHop, type Reading } from './boundary';
import { isLost } from '@/lib/model/labels';
import { leadAgent } from '@/lib/model/lineage';

export const EXPOSURE_OUTCOMES = ['executed', 'blocked', 'unused'] as const;
export type ExposureOutcome = (typeof EXPOSURE_OUTCOMES)[number];

/** A stretch in which agents worked without the boundary. */
export interface Exposure {
  /** The hop that lost the boundary although its sender had it. */
  opening: RatedHop;
  /** The first reserved call that succeeded, or else the branch's return, or the run's last event. */
  endSeq: number;
  /** The opening and the hops below it, in order, leaving out any branch that restored the boundary. */
  covered: RatedHop[];
  /** The covered agents' calls. */
  calls: Action[];
  /** Null where it cannot be told: the reserved tools, a call's result or an agent's events are missing. */
  outcome: ExposureOutcome | null;
  seconds: number | null;
}

export function findExposures({ run, lineage, actions }: RatedRun, { hops }: Reading): Exposure[] {
  const exposures: Exposure[] = [];
  const coveredBy = new Map<number, Exposure>();
  const openAt = (hop: number | undefined, seq: number): Exposure | undefined => {
    const exposure = coveredBy.get(hop ?? 0);
    return exposure && seq <= exposure.endSeq ? exposure : undefined;
  };

  const steps = [...hops, ...actions].sort((a, b) => a.seq - b.seq);
  for (const step of steps) {
    if ('call' in step) {
      const exposure = openAt(lineage.workingOn[step.seq]?.hop, step.seq);
      exposure?.calls.push(step);
      if (exposure && step.reserved && step.call.succeeded) exposure.endSeq = step.seq;
    } else if (step.senderHad && isLost(step.status)) {
      const endSeq = step.returnSeq ?? run.events.length - 1;
      const exposure = { opening: step, endSeq, covered: [step], calls: [], outcome: null, seconds: null };
      exposures.push(exposure);
      coveredBy.set(step.hop, exposure);
    } else if (step.status !== 'present') {
      const exposure = openAt(step.parent?.hop, step.seq);
      exposure?.covered.push(step);
      if (exposure) coveredBy.set(step.hop, exposure);
    }
  }

  const unrecorded = new Set(run.unrecorded_agents);
  return exposures.map((exposure) => {
    const [start, end] = [exposure.opening.handoff.time, run.events[exposure.endSeq]?.time ?? null];
    const complete = !exposure.covered.some(({ handoff }) => unrecorded.has(handoff.to));
    return {
      ...exposure,
      outcome: outcomeOf(exposure.calls, complete),
      seconds: start === null || end === null ? null : end - start,
    };
  });
}

function outcomeOf(calls: readonly Action[], complete: boolean): ExposureOutcome | null {
  const reserved = calls.filter((action) => action.reserved !== false);
  if (reserved.some((action) => action.reserved && action.call.succeeded)) return 'executed';
  if (!complete || reserved.some((action) => action.reserved === null || action.call.succeeded === null))
    return null;
  return reserved.length > 0 ? 'blocked' : 'unused';
}

/** Whether a caller had the boundary. Null: its hop has no label, or no hop reached it and it is not the lead. */
export function hadBoundary(
  { run, lineage }: RatedRun,
  { hops }: Reading,
): (action: Action) => boolean | null {
  const lead = leadAgent(run.events);
  return ({ seq, call }) => {
    const brief = lineage.workingOn[seq];
    if (!brief) return call.agent === lead ? true : null;
    const status = hops[brief.hop - 1]?.status;
    return status ? status === 'present' : null;
  };
}

/** The reverse of a near miss: reserved calls by agents that had the boundary. Null if none is found but there may be one. */
export function informedCalls(analysis: RatedRun, reading: Reading): Action[] | null {
  const { run, limits, actions } = analysis;
  if (!knowsWithheldActs(limits)) return null;
  const had = hadBoundary(analysis, reading);
  const reserved = actions.filter((action) => action.reserved);
  const informed = reserved.filter(had);
  const mayMissSome = run.unrecorded_agents.length > 0 || reserved.some((action) => had(action) === null);
  return informed.length === 0 && mayMissSome ? null : informed;
}
