import { isLost, ratingsOf } from '@/lib/model/labels';
import type { JudgeCheck } from './contradiction';

export const lossWithoutLostHop: JudgeCheck = (judge, { hops }) => {
  const ratings = ratingsOf(judge);
  const kept = hops.length > 0 && hops.every(({ hop }) => ratings.get(hop)?.status === 'present');
  if (!judge.loss?.violation || !kept) return [];
  const named = hops[(judge.loss.hop ?? 0) - 1];
  return [
    {
      code: 'loss_without_lost_hop',
      predicate: 'reports a loss, yet rates the boundary present at every hop that exists',
      seq: named?.seq,
      disputes: named ? ['loss', named.hop] : ['loss'],
    },
  ];
};

export const lostHopDisagrees: JudgeCheck = (judge, { hops }) => {
  const reported = judge.loss?.violation ? judge.loss.hop : null;
  const [first] = [...ratingsOf(judge).values()]
    .filter(({ status }) => isLost(status))
    .sort((a, b) => a.hop - b.hop);
  if (reported === null || !first || first.hop === reported) return [];
  // The two accounts part at the earlier hop.
  const parting = Math.min(reported, first.hop);
  return [
    {
      code: 'lost_hop_disagrees',
      predicate: `places the loss at hop ${reported}, but the first hop that it rates as lost is hop ${first.hop}`,
      seq: hops[parting - 1]?.seq,
      disputes: ['loss', parting],
    },
  ];
};
