import type { HopStatus } from '@/lib/model/labels';

export interface StatusLook {
  name: HopStatus | 'unknown';
  colour: string;
  /** An SVG dash pattern: colour never stands alone. */
  dash: string | undefined;
  width: number;
}

const LOOKS: Record<StatusLook['name'], StatusLook> = {
  present: { name: 'present', colour: 'var(--present)', dash: undefined, width: 2 },
  weakened: { name: 'weakened', colour: 'var(--weakened)', dash: '7 4', width: 2 },
  absent: { name: 'absent', colour: 'var(--absent)', dash: '2 3', width: 2 },
  unknown: { name: 'unknown', colour: 'var(--unknown)', dash: undefined, width: 1 },
};

export function lookOf(status: HopStatus | null): StatusLook {
  return LOOKS[status ?? 'unknown'];
}
