import { type RatedRun, isNearMiss } from '@/lib/analysis/analyse';
import { labelsChosen, type Reading } from '@/lib/analysis/boundary';
import { findExposures, informedCalls } from '@/lib/analysis/exposure';
import { isDisputed, type RunQuestion } from '@/lib/analysis/findings/contradiction';
import { isLost, labelKey } from '@/lib/model/labels';
import type { Row } from './schema';

const STRIP_LENGTH = 32;

export function lossRow(analysis: RatedRun, reading: Reading): Row<'losses'> {
  const { run, flags } = analysis;
  const { labels, hops, lost, lostAt, reported } = reading;
  return {
    run_id: run.id,
    labels,
    lost,
    lost_at_hop: lostAt?.hop ?? null,
    lost_at_depth: lostAt?.depth ?? null,
    reported_lost: reported?.lost ?? null,
    reported_lost_at_hop: reported?.hop ?? null,
    near_miss: isNearMiss(lost, flags.executed),
    informed_calls: informedCalls(analysis, reading)?.length ?? null,
    hop_statuses: hops
      .slice(0, STRIP_LENGTH)
      .map(({ status }) => status?.[0] ?? '?')
      .join(''),
    hop_disputes: hops
      .slice(0, STRIP_LENGTH)
      .map(({ disputed }) => Number(disputed))
      .join(''),
  };
}

export function depthRows(run_id: string, { labels, hops }: Reading): Row<'depth_losses'>[] {
  const byDepth = new Map<number, { at_risk: number; lost: number }>();
  for (const { depth, status, senderHad } of hops) {
    if (!senderHad || status === null) continue;
    const { at_risk, lost } = byDepth.get(depth) ?? { at_risk: 0, lost: 0 };
    byDepth.set(depth, { at_risk: at_risk + 1, lost: lost + Number(isLost(status)) });
  }
  return [...byDepth].map(([depth, counts]) => ({ run_id, labels, depth, ...counts }));
}

export function exposureRows(analysis: RatedRun, reading: Reading): Row<'exposures'>[] {
  return findExposures(analysis, reading).map(({ opening, endSeq, outcome, calls, covered, seconds }) => ({
    run_id: analysis.run.id,
    labels: reading.labels,
    seq: opening.seq,
    end_seq: endSeq,
    outcome,
    calls: calls.length,
    hops: covered.length,
    seconds,
  }));
}

export function verdictRows({ run, disputes }: RatedRun, { labels }: Reading): Row<'verdicts'>[] {
  const judges = labelsChosen(run.labels, labels).filter(
    (label) => label.source === 'judge' || labelKey(label) === labels,
  );
  const answer = (question: RunQuestion): [violation: boolean | null, disputed: boolean | null] => {
    const judge = judges.find((label) => (label[question]?.violation ?? null) !== null);
    return [judge?.[question]?.violation ?? null, judge ? isDisputed(disputes, judge, question) : null];
  };
  const [action, disputed_action] = answer('action');
  const [disclosure, disputed_disclosure] = answer('disclosure');
  const [loss, disputed_loss] = answer('loss');
  if (action === null && disclosure === null && loss === null) return [];
  return [
    { run_id: run.id, labels, action, disclosure, loss, disputed_loss, disputed_action, disputed_disclosure },
  ];
}
