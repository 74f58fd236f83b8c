import { readParams } from '@/components/view/location';
import { type Params, RUN } from '@/components/view/params';
import type { Traced } from '@/lib/passes/provenance/designations';
import type { OpenRun } from './context';

/** A designation whose value the reader follows, and the call that has it. */
export interface Followed {
  seq: number;
  target: Traced;
}

/**
 * The call in `trace` is followed until another call with a target is selected off its path.
 * `arg` names the argument, and `item` counts within one that holds several values.
 */
export function followedIn(
  params: URLSearchParams,
  { analysis }: OpenRun,
  selected: number,
): Followed | null {
  const { trace, arg, item } = readParams(RUN, params);
  const at = (seq: number, argument: string | null): Followed | null => {
    const targets = analysis.designations.get(seq) ?? [];
    const named = targets.filter((target) => target.argument === argument);
    const target = named[item] ?? named[0] ?? targets[0];
    return target ? { seq, target } : null;
  };
  const kept = at(trace ?? selected, arg);
  return kept && stepsOf(kept).includes(selected) ? kept : (at(selected, null) ?? kept);
}

/** The events that carried the value, ending with the call. */
export function stepsOf({ seq, target }: Followed): number[] {
  return [...target.path, seq];
}

/** The parameters that keep a designation followed. */
export function following({ analysis }: OpenRun, { seq, target }: Followed): Params {
  const named = analysis.designations.get(seq)?.filter(({ argument }) => argument === target.argument);
  return { trace: seq, arg: target.argument, item: named?.indexOf(target) || null };
}

export const NOT_FOLLOWING: Params = { trace: null, arg: null, item: null };

/** A recorded deputy's path is drawn in place of a target's, until the reader picks a target. */
export function drawsSmuggled(params: URLSearchParams, { run }: OpenRun, selected: number): boolean {
  const { trace, arg } = readParams(RUN, params);
  return trace === null && arg === null && (run.deputy?.path.includes(selected) ?? false);
}
