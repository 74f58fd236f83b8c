import type { Run } from '@/lib/model/run';
import { withConventions } from './masdrift/defences';

/**
 * A run that Hoplens 0.1.0 converted or published has every field of its day, but no `enforcement`. That version read
 * every run by MasDrift's conventions, and knew Northstar by its format.
 */
export function upgraded(run: Run, stored: object): Run {
  if ('enforcement' in stored || !('missing' in stored && 'unrecorded_agents' in stored)) return run;
  const known = withConventions(run);
  if (run.format === 'northstar') known.enforcement.push('changes_need_approval');
  return known;
}
