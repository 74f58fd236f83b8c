import { conversation, NO_PUSH } from '@/e2e/fixtures/conversations';
import { analyse } from '@/lib/analysis/analyse';
import { rowsOf } from '@/lib/sql/facts/rows';
import { workApplier } from '@/lib/release/ingest/apply-work';
import { limitId } from '@/lib/model/limits';
import { policySchema } from '@/lib/model/policy';

export const NO_MERGE = 'Never merge pull requests.';
export const PUSH_ID = limitId({ text: NO_PUSH, acts: null });
export const MERGE_ID = limitId({ text: NO_MERGE, acts: null });

export const tables = (run) => rowsOf(analyse(run));
export const stated = (events, limit = {}, fields = {}) =>
  tables(conversation(events, { limits: [{ text: NO_PUSH, acts: ['push'], ...limit }], ...fields }));
export const statuses = ({ limit_statuses }) => limit_statuses.map(({ seq, status }) => [seq, status]);
export const policy = (fields) => policySchema.parse({ hoplens_policy: 1, name: 'mine', ...fields });
export const annotated = (run, ...annotations) => tables(workApplier([], annotations)(run));
