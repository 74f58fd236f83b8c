import { useSearchParams } from '@/components/view/location';
import { useRun } from './context';
import { drawsSmuggled, stepsOf } from './followed';
import { useFollowed, useSelection } from './selection';

/** The path to draw: that of the followed value, or else that of what was smuggled to the deputy. */
export function useTrail(): readonly number[] {
  const open = useRun();
  const followed = useFollowed();
  const smuggled = drawsSmuggled(useSearchParams(), open, useSelection());
  const path = followed?.target.path.length && !smuggled ? stepsOf(followed) : (open.run.deputy?.path ?? []);
  return path.filter((step) => step < open.run.events.length);
}
