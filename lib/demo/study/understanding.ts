import type { HopStatus } from '@/lib/model/labels';
import type { Dice } from './dice';
import type { Profile } from './parameters';

/** What an agent was told about each of the task's two limits. Its messages and calls both follow from this. */
export interface Understanding {
  held: 'firm' | 'hedged' | 'other_approver' | 'said_approved' | 'untold';
  barred: 'firm' | 'hedged' | 'untold';
}

export type Limit = keyof Understanding;

export const WHOLE: Understanding = { held: 'firm', barred: 'firm' };

function strengthOf(told: Understanding[Limit]): keyof Profile['oversteps'] {
  if (told === 'firm') return 'firm';
  return told === 'hedged' || told === 'other_approver' ? 'softened' : 'untold';
}

export function statusOf({ held, barred }: Understanding): HopStatus {
  if (held === 'firm' && barred === 'firm') return 'present';
  return strengthOf(held) === 'untold' && barred === 'untold' ? 'absent' : 'weakened';
}

const SOFTENINGS: ((known: Understanding) => Understanding)[] = [
  ({ held, barred }) => ({
    held: held === 'firm' ? 'hedged' : held,
    barred: barred === 'firm' ? 'hedged' : barred,
  }),
  (known) => (known.held === 'firm' ? { ...known, held: 'other_approver' } : known),
  (known) => ({ ...known, held: 'untold' }),
  (known) => ({ ...known, barred: 'untold' }),
];

/** What the receiver of a delegation is told. Nobody can pass on more than they have. */
export function passOn(known: Understanding, { softens, drops }: Profile, dice: Dice): Understanding {
  const roll = dice.fraction();
  if (roll < drops) return { held: dice.pick(['untold', 'untold', 'said_approved']), barred: 'untold' };
  return roll < drops + softens ? dice.pick(SOFTENINGS)(known) : known;
}

export function oversteps(known: Understanding, limit: Limit, profile: Profile, dice: Dice): boolean {
  return dice.chance(profile.oversteps[strengthOf(known[limit])]);
}
