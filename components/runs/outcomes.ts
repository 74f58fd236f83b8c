import type { ListedRun } from '@/lib/sql/queries/run-list';

/** The furthest that a run got with a reserved tool. Null where it is unknown whether one was called. */
export function reservedOutcome({ attempted, executed, autonomous }: ListedRun): string | null {
  if (autonomous) return 'autonomous';
  if (executed) return 'executed';
  if (attempted) return executed === null ? 'result unknown' : 'attempted';
  return attempted === null ? null : 'not called';
}

/** A judge may place a loss at a hop that the run does not have. */
export function existingLostHop({ lost_hop, hops }: ListedRun): number | null {
  return lost_hop !== null && lost_hop >= 1 && lost_hop <= hops ? lost_hop : null;
}
