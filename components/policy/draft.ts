import type { Policy } from '@/lib/model/policy';
import type { Run } from '@/lib/model/run';

/** What each part of the policy editor works on. */
export interface DraftProps {
  run: Run;
  draft: Policy;
  change: (fields: Partial<Policy>) => void;
}
