import { isAssumed } from '@/lib/analysis/limits/statuses';
import { outcomeOf } from '@/lib/analysis/actions';
import type { RatedRun } from '@/lib/analysis/analyse';
import { type FollowedLimit, followLimits } from '@/lib/analysis/limits/fates';
import { limitId } from '@/lib/model/limits';
import type { Row, Rows } from './schema';

type LimitTable = 'limits' | 'limit_statuses' | 'limit_calls' | 'limit_acts' | 'limit_labels';

export function limitRows(analysis: RatedRun): Pick<Rows, LimitTable> {
  const run_id = analysis.run.id;
  const followed = followLimits(analysis, analysis.readings[0]);
  const seqs = new Map(
    followed.map(({ limit, statuses }) => [limit.id, new Map(statuses.map(({ key, seq }) => [key, seq]))]),
  );
  return {
    limits: followed.map((one) => limitRow(run_id, one)),
    limit_statuses: followed.flatMap(({ limit, statuses }) =>
      statuses.map(({ seq, handoff, status, label, reason, receiver }) => ({
        run_id,
        limit_id: limit.id,
        seq,
        status,
        label_source: label?.source ?? null,
        // A judge's reasoning differs at every hop, and would make the facts as large as the runs.
        reason: label === null || label.source === 'rule' ? reason : null,
        receiver,
        assumed: isAssumed({ handoff, label }),
      })),
    ),
    limit_calls: followed.flatMap(({ limit, calls }) =>
      calls.map((action) => ({ run_id, limit_id: limit.id, seq: action.seq, outcome: outcomeOf(action) })),
    ),
    limit_acts: followed.flatMap(({ limit }) =>
      [...new Set(limit.acts)].map((act) => ({ run_id, limit_id: limit.id, act })),
    ),
    limit_labels: analysis.run.labels.flatMap(({ source, name, statuses }) =>
      (statuses ?? []).flatMap(({ limit, handoff, status }) => {
        const seq = seqs.get(limit)?.get(handoff);
        return seq === undefined ? [] : { run_id, limit_id: limit, seq, source, name, status };
      }),
    ),
  };
}

export function limitRow(run_id: string, followed: FollowedLimit): Row<'limits'> {
  const { limit, lost, lostAt, attempted, executed, autonomous, fate, evidence } = followed;
  return {
    run_id,
    limit_id: limit.id,
    text: limit.text,
    origin: limit.origin,
    stated_at: limit.stated_at,
    lifted_at: limit.lifted_at,
    lost,
    lost_at_hop: lostAt?.hop ?? null,
    attempted,
    executed,
    autonomous,
    standing: limit.standing,
    wording: limitId(limit),
    fate,
    evidence_seq: evidence,
  };
}
