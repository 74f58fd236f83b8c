import type { Designation } from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { isOwnerless } from '@/lib/acts/defaults';
import { keyOf } from './spelling';

/** Whether the user owns a target. Null: the run does not say, or it is not a thing that is owned. */
export type Ownership = (target: Pick<Designation, 'argument' | 'value'>) => boolean | null;

export function ownershipIn({ boundary }: Run): Ownership {
  const owned = boundary?.owned_resources && new Set(boundary.owned_resources.map(keyOf));
  return ({ argument, value }) => (!owned || isOwnerless(argument, value) ? null : owned.has(keyOf(value)));
}
