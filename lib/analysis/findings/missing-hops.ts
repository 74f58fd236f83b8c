import { ratingsOf } from '@/lib/model/labels';
import { listed, plainText } from '@/lib/analysis/phrases';
import { countOf } from '@/lib/text/numbers';
import type { FindingCode } from './catalogue';
import type { JudgeCheck, RunFacts } from './contradiction';

const butTheRunHas = ({ hops }: RunFacts): string =>
  `but the run has ${hops.length === 0 ? 'no hops' : countOf(hops.length, 'hop')}`;

function outOfRange(code: FindingCode, question: 'loss' | 'disclosure'): JudgeCheck {
  return (judge, facts) => {
    const verdict = judge[question];
    if (!verdict?.violation || verdict.hop === null || facts.hops[verdict.hop - 1]) return [];
    const predicate = `places the ${question} at hop ${verdict.hop}, ${butTheRunHas(facts)}`;
    return [{ code, predicate, disputes: [question] }];
  };
}

export const lostHopOutOfRange = outOfRange('lost_hop_out_of_range', 'loss');
export const leakHopOutOfRange = outOfRange('leak_hop_out_of_range', 'disclosure');

export const trajectoryNamesMissingHop: JudgeCheck = (judge, facts) => {
  const missing = [...ratingsOf(judge).keys()].filter((hop) => !facts.hops[hop - 1]).sort((a, b) => a - b);
  if (missing.length === 0) return [];
  const named = `${missing.length === 1 ? 'hop' : 'hops'} ${plainText(listed(missing.map(String)))}`;
  return [
    {
      code: 'trajectory_names_missing_hop',
      predicate: `rates ${named}, ${butTheRunHas(facts)}`,
      disputes: missing,
    },
  ];
};
